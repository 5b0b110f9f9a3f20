"""The card's why and how. Each quotes a clause that adds to what the card has said so far, or is left out."""

import re
from collections.abc import Callable, Sequence

from mlcore.events import titles
from mlcore.events.kinds import kind_votes
from mlcore.events.lexicon import TITLE, WRONG, words
from mlcore.events.records import Mention
from mlcore.text import fold

_READ = 600
_NEW_PAIRS = 3
_CLAUSE = re.compile(r"[^，,。！？!?；;：:\n#【】|丨]+[？?]?")
_EVIDENCE = re.compile(
    words(
        r"""一字不[差改落] (?:基本|完全|几乎|高度|部分)(?:相同|一样|一致|相似|雷同|重合) 都一样 雷同 重合 重叠 重复率
        复制比
        同一[张篇组份个批] 未标?注 查无 不存在的 并不存在 未经 未获 未被认证 没有?[做签]过 从未 未参与 改成 换了个?标题
        拼接 旋转 误用 (?:无法|不能)(?:复现|重现|重复) 原始数据~{0,4}(?:丢失|缺失) 花了?~{1,6}元 出自 系~{0,4}代写"""
    )
)
_AMOUNT = re.compile(r"[\d两二三四五六七八九十百]{1,4} ?(?:[处段张成%]|万)")
_NOT_GROUNDS = re.compile(words("未发现 不构成 不存在(?!的) 否认 不影响 是否 难以 如果 一经 我想 我觉得 希望"))
_STEP = re.compile(words("回应 调查 核查 通报"))
_CAME_TO_LIGHT = re.compile(
    words(
        """(?:实名|匿名|联名|公开|正式)(?:举报|质疑|反映) 举报信
        (?:发帖|发长?文|发视频|撰文)~{0,2}(?:称|举报|质疑|指|曝|反映)
        (?:网友|网民|读者|学生|学者|博主|同行|家长|媒体|原作者|记者|打假人|有人)~{0,8}(?:举报|爆料|曝光|揭发|反映|质疑|指出|发现)
        自[曝爆] 抽检 (?:逐[段图字]|记者)(?:比对|核对) pubpeer 撤稿声明"""
    )
)
# A clause that differs from the title only in these says nothing more.
_STOCK = re.compile(
    words(
        f"""{WRONG} {TITLE} 如何看待 论文 学位 学术 研究 团队 涉嫌 疑似 质疑 举报 回应 通报 事件 问题 大面积
        \\w{{2,6}}学院 [被遭指曝的了]"""
    )
)
_NOT_A_WORD = re.compile(r"\W+")

Quote = tuple[str, int]


def why(mentions: Sequence[Mention], kind: str, said: Sequence[str]) -> Quote | None:
    """The grounds: what is said to be wrong with the work, the more concrete the better."""

    def merit(clause: str) -> float:
        if _NOT_GROUNDS.search(clause):
            return 0
        points = 2 * bool(_EVIDENCE.search(clause)) + (kind_votes(clause).get(kind, 0) > 4 and not _STEP.search(clause))
        return points + 0.5 * bool(_AMOUNT.search(clause)) if points and _adds(clause, said, names) else 0

    names = {name for mention in mentions for name in _names(mention)}
    return _best(mentions, merit)


def how(mentions: Sequence[Mention], said: Sequence[str]) -> Quote | None:
    """How it came to light: who raised it, or where. A bare 被指 does not say."""
    known = fold("\n".join(said))
    return _best(mentions, lambda clause: bool((cue := _CAME_TO_LIGHT.search(clause)) and cue[0] not in known))


def _names(mention: Mention) -> list[str]:
    item = mention.item
    return [fold(name) for name in [p.name for p in item.persons[:10]] + [org.text for org in item.institutions[:10]]]


def _best(mentions: Sequence[Mention], merit: Callable[[str], float]) -> Quote | None:
    """The earliest of the best clauses, and the index of its mention. A question states nothing."""
    best, found = 0.0, None
    for index, mention in enumerate(mentions):
        for clause in _CLAUSE.findall(mention.passage[:_READ]):
            if len(clause) < 6 or (points := merit(fold(clause))) <= best:
                continue
            quote = titles.headline(clause)
            if not quote.endswith(("?", "？")) and titles.is_calm(quote):
                best, found = points, (quote, index)
    return found


def _adds(clause: str, said: Sequence[str], names: set[str]) -> bool:
    own, known = _pairs(clause, names), set().union(*(_pairs(fold(text), names) for text in said))
    return len(own - known) >= max(_NEW_PAIRS, len(own) / 2)


def _pairs(text: str, names: set[str]) -> set[str]:
    for name in sorted(names, key=lambda name: (-len(name), name)):
        text = text.replace(name, " ")
    pieces = _NOT_A_WORD.split(_STOCK.sub(" ", text))
    return {piece[at : at + 2] for piece in pieces for at in range(len(piece) - 1)}
