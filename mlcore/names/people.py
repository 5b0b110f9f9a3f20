"""Rules for persons that the tagger sees too few of: masked names, titles, and names in Latin letters."""

import re
from collections.abc import Collection, Iterator

from mlcore.names import wordlists
from mlcore.names.lexicon import Lexicon
from mlcore.names.tags import Found
from mlcore.names.wordlists import any_of
from mlcore.text import Span, fold

_SURNAME = f"(?:{any_of(wordlists.DOUBLE_SURNAMES)}|[{wordlists.SURNAMES}{wordlists.RARE_SURNAMES}])"
_NOT_A_NAME = any_of(
    "些 个 种 位 名 次 项 篇 家 地 省 市 县 校 院 高校 大学 学院 医院 公司 企业 机构 单位 期刊 知名 重点 三甲 985 211"
)
_MASKED = re.compile(f"{_SURNAME}(?:某{{1,2}}+(?!{_NOT_A_NAME})|[×*]{{1,2}}+|xx(?![a-z]))")
_SOME_DAY = re.compile(f"[{wordlists.DOUBTFUL_SURNAMES}]某[年月日天处地个些种次]")
_MASK = re.compile(r"[某×*○〇□]|[\u4e00-\u9fff]x|^x+[\u4e00-\u9fff]")
_SURNAME_ALONE = re.compile(f"[小老]?{_SURNAME}(?:姓|{any_of(wordlists.TITLES)})?")
_TRAILING_TITLE = re.compile(f"(?<=.){any_of(wordlists.TITLES)}$")
# Where a report of a case puts a name: after an institution, a title or 经查, and before a team, a paper or a charge.
_FRAMED = re.compile(
    r"(?:大学|学院|医院|研究[所院]|教授|研究员|经查|网传|回应)"
    r"(?=(\w{2,3}?)(?:团队|课题组|副?教授|院士|研究员|因?(?:博士|硕士)?论文|涉嫌|被举报))"
)
_SURE_SURNAMES = frozenset(wordlists.SURNAMES + wordlists.RARE_SURNAMES) - set(wordlists.DOUBTFUL_SURNAMES)
_GRAMMAR = re.compile("[的了等某副两多名位被将与及系是称因]")
_NOT_OF_A_NAME = re.compile(r"[()\[\]]|\s-\s|(?<=\w\w)因(?=论文|涉嫌|学术|抄袭|造假)")
# An acronym or a product, such as CVPR or TableFormer.
_COINED = re.compile("[A-Z]{2,}|(?!Ma?c)[A-Z][a-z]{3,}(?:[A-Z][A-Za-z]{3,})+")
_EPONYM = re.compile("氏?(?:综合[征症]|症|定律|猜想|方程|奖(?!学金|励|金))")
_EPONYMS = re.compile("阿尔[茨兹]海默|帕金森|诺贝尔")
_LATIN_WORD = r"[A-Z](?:[a-zà-ÿ]{1,20}+(?:-?[A-Z][a-zà-ÿ]{1,20}+|-[a-z]{1,20}+)?|'[A-Z][a-z]{1,20}+)"
_LATIN_RUN = re.compile(
    rf"(?<![A-Za-z0-9])(?:(?:{_LATIN_WORD} |[A-Z]\. ?|[A-Z] )(?:(?:van|von|de|der|da) ){{0,2}}){{0,7}}"
    rf"{_LATIN_WORD}(?![A-Za-z0-9])"
)
_LATIN_TOKEN = re.compile(r"[^ .]+")
_ROLES = "教授 博士 博士生 院士 作者 学家 学者 专家 研究员 校长 院长 所长 主任 得主 主编 导师 打假人 创始人"
_ROLE_BEFORE = re.compile(
    rf"(?:{any_of(_ROLES)}[ :,]?"
    r"|\b(?:dr|prof|professor|mr|ms)\.? )$"
)
_ROLE_AFTER = re.compile(" ?" + any_of("教授 博士 院士 等人 课题组 研究员 本人 先生 女士"))
_NOT_NAMES = frozenset(wordlists.LATIN_NOT_NAMES.split())
_GIVEN_NAMES = frozenset(wordlists.GIVEN_NAMES.split())
_PINYIN = frozenset(wordlists.PINYIN_SURNAMES.split())


def is_masked(name: str) -> bool:
    """Whether part of the name is withheld (王某某, 邹某岚, 李**, 小张, 王老师), so that it identifies nobody."""
    folded = fold(name)
    return bool(_MASK.search(folded) or _SURNAME_ALONE.fullmatch(folded))


def tidy(text: str, folded: str, found: Found) -> Found | None:
    """A tagged person less their title, or None where the span is a journal's name, a disease, a prize or the like."""
    start, end, _ = found
    if (cut := _NOT_OF_A_NAME.search(folded, start, end + 2)) and cut.start() < end:
        end = cut.start()
    start += folded.startswith("经查", start - 1) and start > 0 and end - start > 2
    end -= folded[start:end].endswith("的")
    if start == end or _COINED.fullmatch(text, start, end):
        return None
    if title := _TRAILING_TITLE.search(folded[start:end]):
        end = start + title.start()
    name = folded[start:end]
    if _EPONYM.match(folded, end) or (_EPONYMS.match(folded, start) and "·" not in name):
        return None
    if _SOME_DAY.fullmatch(name) or (name.isascii() and not _could_be_latin_name(name)):
        return None
    return Found(start, end, "PER")


def _could_be_latin_name(name: str) -> bool:
    return len(name) > 1 and _NOT_NAMES.isdisjoint(name.split()) and not re.search(r"\d|^.-", name)


def masked_names(folded: str, lexicon: Lexicon) -> Iterator[Found]:
    for match in _MASKED.finditer(folded):
        # In 江苏某地 the surname is the end of another word.
        doubtful = match[0][0] in wordlists.DOUBTFUL_SURNAMES and len(match[0]) == 2
        if not doubtful and lexicon.stands_alone(folded, Span(*match.span())):
            yield Found(*match.span(), "PER")


def framed_names(folded: str, tagged: Collection[Found], lexicon: Lexicon) -> Iterator[Found]:
    """Names with a rare surname, which the tagger misses or takes for a given name alone. Reports must mask them."""
    for match in _FRAMED.finditer(folded):
        name, (start, end) = match[1], match.span(1)
        if name.isascii() or _GRAMMAR.search(name) or lexicon.is_word(name):
            continue
        if Found(start + 1, end, "PER") in tagged and len(name) == 3:
            fits = name[1] not in wordlists.SURNAMES and (
                name[0] in _SURE_SURNAMES or name[0] in wordlists.EVERYDAY_SURNAMES
            )
        else:
            fits = name[0] in _SURE_SURNAMES and not lexicon.is_word(name[:2]) and not is_masked(name)
        if fits:
            yield Found(start, end, "PER")


def latin_names(text: str, folded: str) -> Iterator[Found]:
    """Capitalised words that look like a name, or stand next to a title."""
    for run in _LATIN_RUN.finditer(text):
        words: list[re.Match[str]] = []
        for token in [*_LATIN_TOKEN.finditer(folded, *run.span()), None]:
            if token and (token[0] not in _NOT_NAMES or (len(token[0]) == 1 and words)):
                words.append(token)
            elif words:
                if name := _latin_name(folded, words):
                    yield name
                words = []


def _latin_name(folded: str, words: list[re.Match[str]]) -> Found | None:
    start, end = words[0].start(), words[-1].end()
    if len(words) > 4 or len(words[-1][0]) == 1:
        return None
    titled = _ROLE_BEFORE.search(folded, max(0, start - 12), start) or _ROLE_AFTER.match(folded, end)
    shaped = len(words) > 1 and (
        words[0][0] in _GIVEN_NAMES
        or "." in folded[start:end]
        or (len(words) == 2 and not _PINYIN.isdisjoint(word[0] for word in words))
    )
    return Found(start, end, "PER") if titled or shaped else None
