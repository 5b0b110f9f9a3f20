"""Taking names out of training texts, so that the model learns what a case sounds like and not whom it was about.

A fixed placeholder would itself become the best sign of a positive, and one that no real post has. So each name is
swapped for a random one of its sort, and afresh in each copy of a text.
"""

import re
from collections.abc import Iterable
from random import Random

_SURNAMES = "王李张刘陈杨黄赵吴周徐孙马朱胡郭何高林罗郑梁谢宋唐许韩冯邓曹彭曾肖田董袁潘于蒋蔡余杜叶程苏魏吕丁任沈姚卢"
_GIVEN = "伟芳娜敏静丽强磊军洋勇艳杰娟涛明超秀霞平刚桂英华玉萍红玲芬燕彬鹏辉浩宇轩欣怡晨阳俊峰波宁龙建国志文晓海东春梅雪琳婷凯"  # noqa: E501
_PLACES = "北京 上海 天津 重庆 河北 山西 辽宁 吉林 江苏 浙江 安徽 福建 江西 山东 河南 湖北 湖南 广东 广西 海南 四川 贵州 云南 陕西 甘肃 青海 宁夏 新疆 南京 武汉 西安 成都 广州 杭州 长沙 沈阳 大连 青岛 厦门 苏州 华东 华南 华北 西南 西北 东北 中国"  # noqa: E501
_FIELDS = "理工 科技 师范 医科 农业 工业 交通 财经 政法 中医药 工程 民族"
_SORT = re.compile("(?:大学|学院|医院|研究所|研究院|实验室|中心|公司|中学|学校)$")
_PUBLIC_BODY = re.compile("(?:部|委|委员会|厅|局|科协|中科院|工程院|科学院|社科院|法院)$")
_LATIN = re.compile("[A-Za-z]")


def _latin_name(rng: Random) -> str:
    return "".join(rng.choice("bdfghklmnprtvz") + rng.choice("aeiou") for _ in range(3)).title()


def _person(name: str, rng: Random) -> str:
    if _LATIN.match(name):
        return " ".join(_latin_name(rng) for _ in name.split())
    given = name[1:] if "某" in name else "".join(rng.choices(_GIVEN, k=min(len(name) - 1, 2)))
    return rng.choice(_SURNAMES) + given


def _institution(name: str, rng: Random, short_names: list[str]) -> str:
    """Ministries and funders are kept: they issue notices in every year, and belong to no one case."""
    if _LATIN.match(name):
        return re.sub(r"\b(?!Univ|Inst|Coll|Hosp|Medic|School|Cent|Lab)[A-Z]\w+", lambda _: _latin_name(rng), name)
    if _PUBLIC_BODY.search(name):
        return name
    if sort := _SORT.search(name):
        return rng.choice(_PLACES.split()) + (rng.choice(_FIELDS.split()) if len(name) > 4 else "") + sort[0]
    return rng.choice(short_names)


def swap_names(
    text: str, persons: Iterable[str], institutions: Iterable[str], short_names: list[str], rng: Random
) -> str:
    """`short_names` are the universities' short names to draw from."""
    swaps = {name: _person(name, rng) for name in persons if len(name) > 1}
    swaps |= {name: _institution(name, rng, short_names) for name in institutions if len(name) > 1}
    if not swaps:
        return text
    return re.sub("|".join(map(re.escape, sorted(swaps, key=len, reverse=True))), lambda found: swaps[found[0]], text)
