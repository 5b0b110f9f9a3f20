"""The part that a text gives a name. A name is "accused" only where the words around it say so."""

import math
import re
from collections.abc import Collection, Sequence

from mlcore.events.lexicon import TITLE, WRONG, words
from mlcore.events.linear import Features, Softmax, named

CONTEXT = 28
_OCCURRENCES = 4
_SURE = 0.75
_POSSIBLE = 0.3
_LIKELY = 0.65
_TITLE = re.compile(words(TITLE))
_STOP = re.compile(r"[。!?;\n○]")

_TITLES = rf"(?:{words(TITLE)}|◎|[原前的其该]|[一-鿿]{{1,6}}(?:学院|系|科))"
_COMPANY = words(f"{TITLE} 团队 课题组 实验室 等人? 本人 [两二三]人 们 _")
_AFTER_NAME = rf"(?:[、和与及]○){{0,6}}(?:\([^()]{{0,12}}\))?{_COMPANY}{{0,3}}"
_BEFORE_NAME = rf"{_TITLES}{{0,4}} ?(?:○[、和与及]){{0,6}}$"
_ACCUSE = words("举报 指控 质疑 揭发 爆料 控诉 投诉 起诉 状告 检举 曝光 反映 打假 揭露 指责 怒批 炮轰 指认 控告 诉")
_MANNER = words(
    """实名 公开 正式 联名 联合 再次? 又 曾经? 已 多次 持续 发文 发帖 发视频 撰文 致信 写信 近日 日前 此前
    [在向于][^,。!?;:被遭]{1,12}"""
)
_WORK = words("论文 文章 研究 成果 专著 著作 作品 学位 学历 履历 数据 项目 专利 毕设 申请书 实验")
_COPY = words("抄袭 剽窃 照搬 照抄 盗用 侵占 抄自 冒用")
_SANCTION = words("撤销 撤稿 撤回 解聘 开除 免职 处分 取消 停职 除名")
_NO_TURN = r"[^,。!?;:\n○被遭称说谈评批认指任就对]"


def _left(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern + _BEFORE_NAME)


def _right(pattern: str) -> re.Pattern[str]:
    return re.compile(_AFTER_NAME + pattern)


_REPORTER_LEFT = re.compile(
    r"(?:记者|(?<!客座)编辑|撰文|撰稿|通讯员|责编|实习生|主播|主持人|文/|文\|)[ :|/]{0,3}(?:○[、 ]){0,3}$"
)
_REPORTER_RIGHT = re.compile(r" ?(?:报道|/文|/摄)")
_ACCUSER_LEFT = _left(r"(?:(?<!被)(?:举报|爆料|投诉|打假|质疑|检举)(?:人|者|学生|博主)|原告|吹哨人)(?:之一)?[是为系:]?")
_AGENT_LEFT = _left(r"(?:被|遭到?|受到?|据|收到|接到|针对|面对|回应|驳斥|否认)")
_AGENT_RIGHT = _right(rf"的?{_MANNER}{{0,3}}(?:{_ACCUSE}|指出?)")
_ACCUSER_RIGHT = _right(rf"[所因]?{_MANNER}{{0,3}}{_ACCUSE}")
_VICTIM_LEFT = _left(words(f"{_COPY}了? 原作者 被{_COPY}[者人] 受害[者人] [将把]学生 收到") + "[是为]?")
_SOURCE_LEFT = re.compile(rf"(?:{_COPY}|取自|使用了|引用了|与)[^,。!?;:\n○的者被 ]{{0,24}}$")
_SOURCE_RIGHT = _right(rf"[^,。!?;:\n○被涉因]{{0,12}}(?:{_WORK}|《)")
_VICTIM_RIGHT = _right(
    r"[^,。!?;\n○]{0,14}[被遭](?![指曝爆质疑举认判发证查控揭])[^,。!?;\n指曝疑报定]{0,10}"
    + words(f"{_COPY} 抄 抢 拿走 报复 打击")
)
_ACCUSED_LEFT = _left(
    words(
        rf"""{_ACCUSE}了? 被举报[人者] 抄袭者 造假者 涉事 撤销 给予 解聘 开除 免去 取消 认定 未发现 起底
        (?:被|涉嫌?)[^,。!?;:\n○]{{0,10}}(?:{WRONG}|举报|质疑|撤稿?)[^,。!?;:\n○]{{0,2}}的"""
    )
)
_ACCUSED_RIGHT = _right(
    words(
        rf"""{_NO_TURN}{{0,14}}(?:涉嫌|涉(?!事|及)|疑似)
        {_NO_TURN}{{0,14}}(?:被|遭(?!遇))(?:~{{0,10}}{_ACCUSE}|[指曝爆疑撤判]|处理|通报|调查|认定|{_SANCTION})
        (?:{_NO_TURN}{{0,8}}{_WORK})?(?:存在|不?构成|不存在|因|系|承认|否认)?{_NO_TURN}{{0,4}}{WRONG}(?!的?(?:举报|指控|调查组))"""
    )
)
# Without one of these nearby, the model would go by little more than "a professor, named in such a post".
_AT_FAULT = re.compile(
    words(
        f"""{WRONG} {_SANCTION} 被撤 撤职 记过 警告 停招 诫勉 购买 代投 买论文 虚假 虚构 重复发表 一稿 擅自 未经
        承认 否认 道歉 致歉 回应~{{0,8}}(?:质疑|举报|论文|学历) 据为己有 雷同 误用 失信 被指 被曝 被举报"""
    )
)
_PRECEDENT_LEFT = re.compile(
    words("第二[起个] [下又另]一[个起] 类似于? 堪比 想[起到]了? 当年的? 重演 好比 翻版") + "[「“]?$"
)
_OWN_CLAUSE = re.compile(r",?[^,。!?;:\n○「“]*")
_BYSTANDER_RIGHT = _right(
    words(
        rf"""[出担]?任(?!职|教) [遇被]害 去世 {_MANNER}{{0,3}}(?:指出|发现|认为|告诉|介绍|透露|分析|建议|呼吁)
        的遭遇 ~{{0,6}}(?:举报|指控)(?:不成立|不属实)"""
    )
)
_DESCRIPTION = re.compile(rf"(?:{words(TITLE)}|◎[的 ]?|(?<=◎)[一-鿿]{{1,8}}(?:学院|系|科))+ ?$")
_ISSUER = re.compile(
    words("部$ 委$ 委员会$ 厅$ 局$ 法院$ 政府$ 办公室$ 协会$ 科协$ 基金会$ 国务院 ^中国工程院$ 出版社$")
)
_ORG_SOURCE_LEFT = re.compile(f"{_COPY}了?$")
_ORG_OF_PERSON = re.compile(r"[^,。!?;:\n○◎被遭]{0,14}○")


def role_of(skeleton: str, places: Sequence[int], model: Softmax) -> str:
    """The role of the person whose `○` stands at `places`. "victim" is one whose work was taken.

    A pattern that shows the accuser or the victim rules out "accused", whatever the model says.
    """
    cues = role_cues(skeleton, places)
    chances = model.chances(role_features(skeleton, places, cues))
    for role in ("accuser", "reporter"):
        if role in cues:
            return role if chances["accused"] < _LIKELY else "mentioned"
    needed = _POSSIBLE if "accused" in cues else _SURE if cues - {"mentioned"} == {"at fault"} else math.inf
    if cues.isdisjoint(("victim", "precedent")) and chances["accused"] >= needed:
        return "accused"
    if "accused" in cues and "victim" not in cues:
        return "mentioned"
    other = "victim" if "victim" in cues else "mentioned"
    return next((role for role in ("accuser", "reporter") if chances[role] >= _LIKELY), other)


def role_cues(skeleton: str, places: Sequence[int]) -> set[str]:
    return {_pattern_role(*_context(skeleton, at)) for at in places}


def role_features(skeleton: str, places: Sequence[int], cues: set[str]) -> Features:
    """The characters and pairs on each side of the name, by distance, up to the next name or the sentence's end."""
    found = {"", *(f"{n} {cue}" for cue in cues for n in range(2)), f"first {skeleton.find('○') == places[0]}"}
    for at in places[:_OCCURRENCES]:
        left, right = _context(skeleton, at)
        left = _DESCRIPTION.sub("", left)
        for side, text in (("<", _TITLE.sub("△", left)[::-1] + "$"), (">", _TITLE.sub("△", right) + "$")):
            end = _STOP.search(text)
            text = text[: end.end() if end else None][:16]
            found.update(f"{side}={text[:size]}" for size in (1, 2, 3, 4))
            found.update(
                f"{side}{index < 5}{text[index : index + size]}" for index in range(len(text)) for size in (1, 2)
            )
    return named(sorted(found), 0.25)


def _context(skeleton: str, at: int) -> tuple[str, str]:
    return skeleton[max(0, at - CONTEXT) : at], skeleton[at + 1 : at + 1 + CONTEXT]


def _pattern_role(left: str, right: str) -> str:
    if _REPORTER_LEFT.search(left) or _REPORTER_RIGHT.match(right):
        return "reporter"
    if (
        _ACCUSER_LEFT.search(left)
        or _ACCUSER_RIGHT.match(right)
        or (_AGENT_LEFT.search(left) and _AGENT_RIGHT.match(right))
    ):
        return "accuser"
    if (
        _VICTIM_LEFT.search(left)
        or _VICTIM_RIGHT.match(right)
        or (_SOURCE_LEFT.search(left) and _SOURCE_RIGHT.match(right))
    ):
        return "victim"
    if _PRECEDENT_LEFT.search(left):
        return "precedent"
    if _BYSTANDER_RIGHT.match(right):
        return "bystander"
    if _ACCUSED_LEFT.search(left) or _ACCUSED_RIGHT.match(right):
        return "accused"
    own_clause = _OWN_CLAUSE.match(right)
    return "at fault" if own_clause and _AT_FAULT.search(own_clause[0]) else "mentioned"


def settle(roles: Collection[str]) -> str:
    """One role from those that a name has in a post's items."""
    return next((role for role in ("accuser", "reporter", "accused") if role in roles), "mentioned")


def org_role(name: str, skeleton: str, at: int, bystanders: Collection[int]) -> str:
    """The role is "issuer" for a body that rules on others' cases, "source" for the home of the copied work, else
    "concerned".
    """
    if _ISSUER.search(name):
        return "issuer"
    member = _ORG_OF_PERSON.match(skeleton, at + 1)
    if _ORG_SOURCE_LEFT.search(skeleton[max(0, at - 3) : at]) or (member and member.end() - 1 in bystanders):
        return "source"
    return "concerned"
