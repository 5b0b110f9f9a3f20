"""Choosing an event's title among the headlines of its posts."""

import re
from collections import Counter
from collections.abc import Collection, Sequence

from mlcore.events.items import about_misconduct, about_research
from mlcore.events.lexicon import EMOJI, words
from mlcore.events.records import Mention
from mlcore.events.wording import weighted_terms
from mlcore.text import fold

MAX_TITLE = 48
_BEST_LENGTH = 22
_SHORTEST = 8

_NOISE = re.compile(r"https?://[!-~]{1,500}|//@[^:：\s]{1,30}[:：]|@[\w-]{1,30}|\[[^\[\]]{1,6}\]|[\u200b-\u200f\ufeff]")
_NUMBERING = re.compile(r"^\s*(?:[(（]?[\d一二三四五六七八九十]{1,3}(?:[、)）]|[.．](?!\d))|[①-⑳●•◆■▶★▲])|^" + EMOJI)
_OPENER = re.compile(
    r"^(?:(?:大家|你)?(?:如何|怎么|怎样)(?:看待|评价|理解|看)"
    r"|(?:重磅|突发|震惊|刚刚|最新|快讯|丑闻|离谱|心塞|实锤|独家|近日|日前)[！!，,：:|丨 ])+"
)
_PIECE = re.compile(r"[^。！？!?；;\n#【】|丨]+[？?]?")
_COMMA = re.compile("[，,：]")
_ASKS = re.compile(words("如何 怎[么样] 哪些 什么 为何 是否 吗 呢 你"))
_LOADED = re.compile(
    words(
        """震惊 离谱 丑闻 实锤 无耻 败类 骗子 恶心 垃圾 人渣 不要脸 可耻 耻辱 叫兽 砖家 塌房 翻车 炸裂 吃瓜 大瓜
        笑死 天啊 卧槽 太~{1,4}了 居然 竟然? 怒 惊现 我 呵呵 哈哈 啊"""
    )
)
_HEDGED = re.compile(words("被指 被曝 涉嫌 质疑 举报 疑似 被疑 网传 指控"))
_NEUTRAL = re.compile(words("回应 通报 调查 核查"))


def headline(passage: str) -> str:
    """The first sentence or topic tag that says something, without the questions put around it."""
    opening = _NUMBERING.sub("", _NOISE.sub(" ", passage[:400]))
    pieces = [" ".join(piece.split()) for piece in _PIECE.findall(opening)]
    pieces = [trimmed for piece in pieces[:6] if (trimmed := _trimmed(piece))]
    long_enough = [piece for piece in pieces if len(piece) >= _SHORTEST]
    telling = (piece for piece in long_enough if about_misconduct(fold(piece)))
    if long_enough and len(long_enough[0]) >= 2 * _SHORTEST and about_research(fold(long_enough[0])):
        return long_enough[0]
    return next(telling, None) or next(iter(long_enough or pieces), passage.strip()[:MAX_TITLE])


def is_calm(text: str) -> bool:
    return not _LOADED.search(fold(text.replace("我的", "").replace("我论文", "").replace("我校", "")))


def _trimmed(piece: str) -> str:
    opened = _OPENER.sub("", piece).strip().rstrip("：:/ ")
    cuts = [comma.start() for comma in _COMMA.finditer(opened) if comma.start() >= _SHORTEST]
    if opened.endswith(("?", "？")):
        # "……，你怎么看？" and "如何看待……？" state something; any other question stays one.
        asked = len(opened)
        while cuts and _ASKS.search(opened, cuts[-1], asked):
            asked = cuts.pop()
        doubts = "真" in opened[asked:] or "属实" in opened[asked:]
        if not doubts and (asked < len(opened) or piece.startswith(("如何", "怎"))):
            opened = opened[:asked].rstrip("?？")
    if len(opened) <= MAX_TITLE:
        return opened
    return opened[: max((cut for cut in cuts if cut < MAX_TITLE), default=MAX_TITLE - 1)] + "…"


def choose(mentions: Sequence[Mention], names: Collection[str], accusers: Collection[str]) -> tuple[str, int]:
    """The headline that is most like the others, short and neutral, and its index.

    `names` are those that a good title holds; one that names a whistle-blower is the last choice.
    """
    headlines = [headline(mention.passage) for mention in mentions]
    wordings = weighted_terms(headlines)
    counts = Counter(term for wording in wordings for term in wording)
    typical = [sum(rarity * (counts[term] - 1) for term, rarity in w.items()) / (len(w) + 10) for w in wordings]
    most = max(typical) or 1

    def merit(index: int) -> float:
        text, folded = headlines[index], fold(headlines[index])
        return (
            typical[index] / most
            + 0.5 * any(name in text for name in names)
            + 0.5 * about_misconduct(folded)
            + (0.4 if _HEDGED.search(folded) else 0.2 * bool(_NEUTRAL.search(folded)))
            - 0.4 * any(name in text for name in accusers)
            - 1.5 * bool(_LOADED.search(folded))
            - 0.5 * text.endswith(("?", "？", "…"))
            - abs(len(text) - _BEST_LENGTH) / 40
        )

    best = max(range(len(mentions)), key=merit)
    return headlines[best], best
