"""Hides persons in the texts that a report quotes."""

import re
from collections.abc import Collection, Iterable, Sequence

from mlcore.names import Entity, find_names, is_masked
from mlcore.names.wordlists import DOUBLE_SURNAMES, SURNAMES
from mlcore.text import fold
from monitoring.institutions.vocabulary import directory
from monitoring.watchlists.scanner import Scanner

_CONTACTS = re.compile(
    r"(?P<link>https?://[!-~]{1,2000})|[a-z0-9._+-]{1,64}@[a-z0-9-]{1,63}\.[a-z.]{2,63}"
    r"|(?P<handle>@ ?[\w·.-]{1,30})|(?<!\d)(?:1[3-9]\d{9}|\d{17}[\dx])(?!\d)"
)
_NAME_PARTS = re.compile("[ ·•・.]+")
_HALF_MASKED = re.compile("[某×*○〇□x][^某×*○〇□x]")
_NOT_PERSONS = ("小红书", "小木虫", "知乎", "抖音", "快手", "豆瓣", "pubpeer", "nature", "science", "lancet")
# Between an institution and a title, a name can pass for part of the institution. Masking too much is the lesser harm.
_BEFORE_TITLE = re.compile(
    f"(?<=[学院所系])[{SURNAMES}][\u4e00-\u9fff]{{2}}(?<![学院所系校副生级籍名聘])(?=团队|课题组|教授|院士|研究员)"
)
_HAN = re.compile("[\u3400-\u9fff]")


def masked(name: str) -> str:
    """何启明 becomes 何某, 欧阳启明 欧阳某, and Jane Roe J**."""
    if not _HAN.match(name):
        return f"{name[0]}**"
    double = len(name) > 2 and fold(name[:2]) in DOUBLE_SURNAMES.split()
    return f"{name[: 1 + double]}某"


def _identifies(name: str) -> bool:
    """邹某岚 gives away more than 邹某 does."""
    folded = fold(name)
    return folded not in _NOT_PERSONS and (not is_masked(name) or bool(_HALF_MASKED.search(folded)))


def _forms(names: Iterable[str]) -> set[str]:
    """Each name, the parts of a foreign one, and what is left of one at the end of a shortened headline."""
    forms = set()
    for name in (fold(name) for name in names if _identifies(name)):
        forms |= {name, *(part for part in _NAME_PARTS.split(name) if len(part) > 1 + part.isascii())}
        if len(name) <= 4:
            forms |= {" ".join(name), *(f"{name[:length]}…" for length in range(2, len(name)))}
    return forms


def _without_contacts(text: str) -> str:
    pieces, at = [], 0
    for found in _CONTACTS.finditer(fold(text)):
        pieces += [text[at : found.start()], "" if found["link"] else "@***" if found["handle"] else "***"]
        at = found.end()
    return "".join([*pieces, text[at:]]).strip()


class Masker:
    """A name that is known, or is found in any one of the texts, is masked in them all.

    Handles, links, e-mail addresses, and phone and identity numbers always go.
    """

    def __init__(self, texts: Sequence[str], known: Iterable[str]) -> None:
        self.texts = [_without_contacts(text) for text in texts]
        entities = [
            [each for each in found if not fold(text).startswith(_NOT_PERSONS, each.start)]
            for text, found in zip(self.texts, find_names(self.texts, directory()), strict=True)
        ]
        names = {*known, *(entity.text for found in entities for entity in found if entity.type == "PER")}
        names |= {name for text in self.texts for name in _BEFORE_TITLE.findall(fold(text))}
        hits = Scanner(_forms(names)).scan(self.texts)
        self._spans = [
            sorted(
                [(hit.start, hit.end) for hit in hits.get(index, []) if not self._in_institution(*hit[:2], found)]
                + [(each.start, each.end) for each in found if each.type == "PER" and _identifies(each.text)]
            )
            for index, found in enumerate(entities)
        ]

    @staticmethod
    def _in_institution(start: int, end: int, entities: Iterable[Entity]) -> bool:
        """A listed institution may be named after someone."""
        return any(each.start <= start and end <= each.end and directory().get(each.text) for each in entities)

    def apply(self, *, but: Collection[str] = ()) -> list[str]:
        spared = _forms(but)
        return [self._applied(text, spans, spared) for text, spans in zip(self.texts, self._spans, strict=True)]

    @staticmethod
    def _applied(text: str, spans: list[tuple[int, int]], spared: set[str]) -> str:
        joined: list[tuple[int, int]] = []
        for start, end in spans:
            if joined and start < joined[-1][1]:
                start, earlier_end = joined.pop()
                end = max(end, earlier_end)
            joined.append((start, end))
        pieces, at = [], 0
        for start, end in joined:
            name = text[start:end]
            pieces += [text[at:start], name if fold(name) in spared else masked(name) + "…" * name.endswith("…")]
            at = end
        return "".join([*pieces, text[at:]])
