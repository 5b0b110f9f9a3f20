"""The part that a text gives a name. A name is "accused" only where the words around it say so."""

import re
from collections.abc import Collection, Sequence

from mlcore.events.lexicon import TITLE, words
from mlcore.events.linear import Features, Softmax, named

CONTEXT = 28
_OCCURRENCES = 4
_SURE = 0.9
_LIKELY = 0.65
_TITLE = re.compile(words(TITLE))
_STOP = re.compile(r"[。!?;\n○]")

_TITLES = rf"(?:{words(TITLE)}|◎|[原前的其该]|[一-鿿]{{1,6}}(?:学院|系|科))"
_AFTER_NAME = rf"(?:[、和与及]○){{0,6}}(?:\([^()]{{0,12}}\))?(?:{words(TITLE)}|团队|课题组|实验室|等人?|本人|[两二三]人|们| ){{0,3}}"
_BEFORE_NAME = rf"{_TITLES}{{0,4}} ?(?:○[、和与及]){{0,6}}$"
_ACCUSE = words("举报 指控 质疑 揭发 爆料 控诉 投诉 起诉 状告 检举 曝光 反映 打假 揭露 指责 怒批 炮轰 指认 控告 诉")
_MANNER = words(
    "实名 公开 正式 联名 联合 再次? 又 曾经? 已 多次 持续 发文 发帖 发视频 撰文 致信 写信 近日 日前 此前 [在向于][^,。!?;:被遭]{1,12}"
)
_WORK = words("论文 文章 研究 成果 专著 著作 作品 学位 学历 履历 数据 项目 专利 毕设 申请书 实验")
_WRONG = words(
    "抄袭 剽窃 造假 作假 不端 伪造 篡改 捏造 编造 代写 买卖 侵占 一稿多投 重复发表 骗取 套取 盗用 照搬 请托 违规 挂名"
)
_SANCTION = words("撤销 撤稿 撤回 解聘 开除 免职 处分 处理 取消 通报 调查 停职 除名 认定 判")
_NO_TURN = r"[^,。!?;:\n○被遭称说]"


def _left(pattern: str) -> re.Pattern[str]:
    return re.compile(pattern + _BEFORE_NAME)


def _right(pattern: str) -> re.Pattern[str]:
    return re.compile(_AFTER_NAME + pattern)


_REPORTER_LEFT = re.compile(
    r"(?:记者|编辑|撰文|撰稿|通讯员|责编|实习生|主播|主持人|文/|文\|)[ :|/]{0,3}(?:○[、 ]){0,3}$"
)
_REPORTER_RIGHT = re.compile(r" ?(?:报道|/文|/摄)")
_ACCUSER_LEFT = _left(r"(?:(?<!被)(?:举报|爆料|投诉|打假|质疑|检举)(?:人|者|学生|博主)|原告|吹哨人)(?:之一)?[是为系:]?")
_AGENT_LEFT = _left(r"(?:被|遭到?|受到?|据|收到|接到)")
_AGENT_RIGHT = _right(rf"的?{_MANNER}{{0,3}}(?:{_ACCUSE}|指出?)")
_ACCUSER_RIGHT = _right(rf"[所因的]?{_MANNER}{{0,3}}{_ACCUSE}")
_VICTIM_LEFT = _left(
    rf"(?:(?:抄袭|剽窃|照搬|照抄|盗用|侵占|抄自|冒用)了?|原作者|被(?:抄袭|剽窃)[者人]|受害[者人])[是为]?"
)
_VICTIM_RIGHT = _right(
    rf"(?:[^,。!?;\n○]{{0,14}}[被遭](?![指曝爆质疑举认判发证查控揭])[^,。!?;\n指曝疑报定]{{0,10}}(?:抄|剽窃|盗用|侵占|抢|拿走|照搬|冒用|报复|打击))"
)
_ACCUSED_LEFT = _left(rf"(?:{_ACCUSE}了?|被举报[人者]|抄袭者|造假者|涉事|撤销|给予|解聘|开除|免去|取消|认定|未发现)")
_ACCUSED_RIGHT = _right(
    rf"""(?:{_NO_TURN}{{0,14}}(?:涉嫌|疑似|[被遭](?:[^,。!?;\n]{{0,10}}{_ACCUSE}|指|曝|爆|疑|{_SANCTION}))
    |(?:的?{_NO_TURN}{{0,8}}{_WORK})?(?:存在|构成|不构成|不存在|因|系|涉|承认|否认)?{_NO_TURN}{{0,4}}{_WRONG})""".replace(
        "\n    ", ""
    )
)
_ISSUER = re.compile(
    words("部$ 委$ 委员会$ 厅$ 局$ 法院$ 政府$ 办公室$ 协会$ 科协$ 基金会$ 国务院 ^中国工程院$ 出版社$")
)
_ORG_SOURCE_LEFT = re.compile(r"(?:抄袭|剽窃|照搬|照抄|盗用|抄自)了?$")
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
    if "victim" not in cues and chances["accused"] >= (_LIKELY if "accused" in cues else _SURE):
        return "accused"
    other = "victim" if "victim" in cues else "mentioned"
    return next((role for role in ("accuser", "reporter") if chances[role] >= _LIKELY), other)


def role_cues(skeleton: str, places: Sequence[int]) -> set[str]:
    return {_pattern_role(*_context(skeleton, at)) for at in places}


def role_features(skeleton: str, places: Sequence[int], cues: set[str]) -> Features:
    """The characters and pairs on each side of the name, by distance, up to the next name or the sentence's end."""
    found = {"", *(f"{n} {cue}" for cue in cues for n in range(3)), f"first {skeleton.find('○') == places[0]}"}
    for at in places[:_OCCURRENCES]:
        left, right = _context(skeleton, at)
        for side, text in (("<", _TITLE.sub("△", left)[::-1] + "$"), (">", _TITLE.sub("△", right) + "$")):
            end = _STOP.search(text)
            text = text[: end.end() if end else None][:16]
            found.update(f"{side}={text[:size]}" for size in (1, 2, 3, 4))
            found.update(
                f"{side}{index < 5}{text[index : index + size]}" for index in range(len(text)) for size in (1, 2)
            )
        found.add(f"{left[-2:]}○")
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
    if _VICTIM_LEFT.search(left) or _VICTIM_RIGHT.match(right):
        return "victim"
    if _ACCUSED_LEFT.search(left) or _ACCUSED_RIGHT.match(right):
        return "accused"
    return "mentioned"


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
