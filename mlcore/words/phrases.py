"""Keyword candidates: the treebank's fragments joined into the terms and names that a reader would look for."""

import re
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from mlcore.text import code_points
from mlcore.words import rules
from mlcore.words.lexicon import Indices, Keys, Lexicon
from mlcore.words.lists import word_list
from mlcore.words.model import IDF_STEP, WordsModel
from mlcore.words.segmenter import Block

_MOST_PARTS = 5
_LONGEST = 40  # characters; anything longer is a code or noise
_TERM_WEIGHT = 1.3  # the IDF table comes from general news, and knows nothing of what an office looks for
_VERB_WEIGHT = 0.8
_COMMON_WORD = 8  # grades of `frequency`: 40 uses in the dictionary's corpus
_COMMON_CHARACTER = 12  # and 3,000
_CONTENT_TAGS = ("n", "v", "a", "j", "i", "l", "b", "s", "eng")
_PLACE_TAGS = ("", "ns", "nr", "nz", "nt", "nrt", "j")
# Handles, and the faces that Weibo writes in brackets.
_NOT_CONTENT = re.compile(r"[@＠][\w·-]{1,30}|\[[一-鿿a-zA-Z]{1,4}\]")
_SURNAMES = (
    "王李张刘陈杨黄赵吴周徐孙马朱胡郭何林罗郑梁谢宋唐许韩邓冯曹彭曾肖田董潘袁蔡蒋余杜叶程魏苏吕丁卢姚沈钟姜崔谭陆范汪廖"
    "石金韦贾夏付傅方邹熊白孟秦邱侯江尹薛闫阎雷龙史陶贺毛郝顾龚邵万覃武钱戴严莫孔汤温康施牛樊葛邢齐伍庞颜倪庄聂章鲁岳"
    "翟殷詹申耿焦俞柳舒阮柯纪梅凌毕季裴霍涂苗谷盛翁冉骆蓝游辛靳柴蒙鲍喻祁蒲滕屈饶牟艾穆卓缪褚娄窦戚岑黎段乔赖易高任萧洪郎郁桑"
)
_SUFFIXES = "率性者员生院部局委组费案权版剂症病奖室网馆厂队"
_BODIES = ("大学", "学院", "医院", "美院", "医大", "科大", "师大", "农大", "中学", "公司", "集团", "学报")


class Candidates(NamedTuple):
    starts: Indices
    ends: Indices
    keys: Keys
    weights: NDArray[np.float64]  # inverse document frequency


@cache
def _stop_words() -> Lexicon:
    return Lexicon.of(word_list("stop_words"))


@cache
def _bodies() -> Lexicon:
    return Lexicon.of(_BODIES)


class _Words:
    """Spans of a block, with what the dictionary says of each."""

    def __init__(self, block: Block, model: WordsModel, starts: Indices, ends: Indices) -> None:
        self.block, self._model, self.starts, self.ends = block, model, starts, ends
        self.sizes = ends - starts
        self.keys = block.characters.hasher.keys(starts, ends)
        self._rows = model.lexicon.find(self.keys)
        self.stopped = _stop_words().find(self.keys) > 0
        self.han = np.isin(block.characters.kinds[starts], (rules.HAN, rules.NUMERAL))

    def column(self, name: str) -> NDArray[np.uint8]:
        return self._model.lexicon.columns[name].take(self._rows)

    def tagged(self, *tags: str) -> NDArray[np.bool_]:
        return np.array([tag in tags for tag in self._model.tags]).take(self.column("tag"))

    def content(self) -> NDArray[np.bool_]:
        """Nouns, verbs, adjectives, terms and unknown words."""
        tags = [tag for tag in self._model.tags if tag.startswith(_CONTENT_TAGS)]
        return (self.tagged("", *tags) | (self.column("term") > 0)) & ~self.stopped

    def one_of(self, characters: str) -> NDArray[np.bool_]:
        return (self.sizes == 1) & np.isin(self.block.characters.shapes[self.starts], code_points(characters))

    def joined(self, with_next: NDArray[np.bool_]) -> "_Words":
        """Join the marked words to the next. Words across a space stay apart, and so do the user's words."""
        user = self.from_user()
        parted = ~with_next | (self.ends[:-1] != self.starts[1:]) | user[:-1] | user[1:]
        return _Words(self.block, self._model, self.starts[np.r_[True, parted]], self.ends[np.r_[parted, True]])

    def trimmed(self, marked: NDArray[np.bool_]) -> "_Words":
        """Drop the first character of the marked words, unless they are the user's."""
        return _Words(self.block, self._model, self.starts + (marked & ~self.from_user()), self.ends)

    def from_user(self) -> NDArray[np.bool_]:
        return np.isin(self.starts, self.block.starts[self.block.from_user])

    def openings(self) -> "_Words":
        return _Words(self.block, self._model, self.starts, self.starts + 2)

    def runs(self, parts: int) -> "_Words":
        """Every span of so many words in a row."""
        return _Words(self.block, self._model, self.starts[: 1 - parts], self.ends[parts - 1 :])


def _join_entries(words: _Words) -> _Words:
    """研究/生 and 学术/不端: runs that the dictionary lists. Terms come first, then longer runs, then earlier ones."""
    found = []
    for parts in range(2, _MOST_PARTS + 1):
        runs = words.runs(parts)
        term = runs.column("term") > 0
        for first in np.flatnonzero(term | ((runs.column("frequency") > 0) & runs.han)).tolist():
            found.append((not term[first], -parts, first))
    taken, with_next = bytearray(len(words.starts)), np.zeros(len(words.starts) - 1, bool)
    for _, minus_parts, first in sorted(found):
        end = first - minus_parts
        if not any(taken[first:end]):
            taken[first:end] = b"\1" * (end - first)
            with_next[first : end - 1] = True
    return words.joined(with_next)


def _join_names(words: _Words) -> _Words:
    """王/小明 and 王/某某, 东岭/理工/大学, and a noun with its suffix."""
    plain = words.han & ~words.stopped & (words.column("term") == 0)
    frequency, pair, single = words.column("frequency"), words.sizes == 2, words.sizes == 1
    surname = words.one_of(_SURNAMES) | (single & words.tagged("nr") & (frequency < _COMMON_CHARACTER))
    given = plain & (
        (pair & (words.tagged("", "nr", "nrfg") | (words.content() & (frequency < _COMMON_WORD))))
        | (single & words.content() & (frequency < _COMMON_CHARACTER))
    )
    initials = words.block.characters.shapes[words.starts]
    masked = (initials == ord("某")) & (single | pair)
    with_next = surname[:-1] & (given | masked)[1:]
    cut_short = pair & plain & words.tagged("", "nr") & np.isin(initials, code_points(_SURNAMES))
    with_next |= cut_short[:-1] & (given & single)[1:]

    endings = words.block.characters.hasher.keys(words.ends - 2, words.ends)
    body = _bodies().find(endings) > 0
    named = (words.sizes > 3) & words.openings().tagged("ns", "nr", "nz")  # 北京大学 is complete, and 理工大学 is not
    place = plain & ~single & ~body & words.tagged(*_PLACE_TAGS)
    with_next |= place[:-1] & (body & ~named)[1:]
    with_field = place[:-2] & (plain & ~single & ~body & words.tagged("n", "j"))[1:-1] & (body & pair)[2:]
    with_next[:-1] |= with_field
    with_next[1:] |= with_field

    with_next |= (words.han & ~single & words.content())[:-1] & words.one_of(_SUFFIXES)[1:]
    return words.joined(with_next)


def _trim_passives(words: _Words) -> _Words:
    """Headlines say 被指 and 被曝 before a charge. The treebank does not, so 指 and 曝 stick to what follows them."""
    shapes = words.block.characters.shapes
    stuck = (shapes[words.starts - 1] == ord("被")) & np.isin(shapes[words.starts], code_points("指曝"))
    return words.trimmed(stuck & (words.column("frequency") == 0) & (words.sizes > 1))


def _readable(words: _Words) -> NDArray[np.bool_]:
    """Not a number, a date or a mark, and no part of a link, a handle or a face."""
    kinds = words.block.characters.kinds
    hidden = np.zeros(len(kinds), bool)
    for pattern in (rules.LINK, _NOT_CONTENT):
        for match in pattern.finditer(words.block.joined):
            hidden[match.start() : match.end()] = True

    def count(*wanted: int) -> Indices:
        running = np.r_[0, np.cumsum(np.isin(kinds, wanted))]
        return running[words.ends] - running[words.starts]

    han, letters, numeric = count(rules.HAN), count(rules.LETTER), count(rules.DIGIT, rules.NUMERAL)
    known = words.column("frequency") > 0
    spelt = (letters > 1) | ((letters == 1) & (kinds[words.starts] != rules.DIGIT))
    return (known | spelt | (han > 1) | ((han == 1) & (numeric == 0))) & ~hidden[words.starts]


def candidates(block: Block, model: WordsModel) -> Candidates:
    """The words of a block that may be keywords, in order."""
    words = _Words(block, model, block.starts, block.ends)
    if len(block.starts):
        words = _join_names(_join_entries(_trim_passives(words)))
    user = words.from_user()
    kept = user | (words.content() & (words.sizes > 1) & (words.sizes <= _LONGEST) & _readable(words))
    prized = user | (words.column("term") > 0) | words.tagged("nt")  # nt: an institution
    emphasis = np.select([prized, words.tagged("v", "a", "ad")], [_TERM_WEIGHT, _VERB_WEIGHT], 1)
    weights = words.column("idf") * IDF_STEP * emphasis
    return Candidates(words.starts[kept], words.ends[kept], words.keys[kept], weights[kept])
