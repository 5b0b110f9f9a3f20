"""The directory of institutions: which names there are, where they stand in a text, and whom they can mean."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path

from mlcore.text import Span, fold

LONGEST_NAME = 200
# Short forms that follow a rule, so that imported universities have them too.
_SHORT_ENDINGS = {
    "师范大学": ("师大",),
    "农业大学": ("农大",),
    "林业大学": ("林大",),
    "交通大学": ("交大",),
    "工业大学": ("工大",),
    "科技大学": ("科大",),
    "财经大学": ("财大",),
    "医科大学": ("医大", "医科大"),
    "理工大学": ("理工", "理工大"),
    "美术学院": ("美院",),
}
_HOSPITAL = re.compile(r"(?:医院|附[一二三四五六]?院|[一二三四五六七八九]院)$")
_ACADEMY_INSTITUTE = re.compile("科学?院.+(?:所|研究院)$")
_NUMBERED_HOSPITAL = re.compile(r"第?([一二三四五六七八九十])附?医?院$")
_AFFILIATION = re.compile("医学院(?=附)|附属|附(?=[一二三四五六])")
_LATIN_WORD = re.compile(r"[a-z0-9]{2}")
_fold_name = lru_cache(maxsize=1024)(fold)  # A name is looked up several times over.


@dataclass(frozen=True)
class Institution:
    name: str
    aliases: tuple[str, ...] = ()
    parent: str | None = None
    city: str = ""  # Helps to settle a short name that several institutions share.
    kind: str = ""  # university, academy, institute, hospital, funder, government, society, company; "" if not known


def is_hospital(name: str) -> bool:
    return _HOSPITAL.search(name[-4:]) is not None


def _unit_key(unit: str) -> str:
    """One spelling for 第一附属医院, 附属第一医院, 附一院 and 一附院, and for 物理研究所 and 物理所."""
    return _NUMBERED_HOSPITAL.sub(r"\1院", _AFFILIATION.sub("", unit)).replace("研究所", "所")


class Directory:
    """Names are compared whatever their script, case and width. Of two entries of one name the first counts."""

    def __init__(self, institutions: Iterable[Institution]) -> None:
        self._entries: dict[str, Institution] = {}
        for institution in institutions:
            self._entries.setdefault(institution.name, institution)
        entries = list(self._entries.values())
        aliases = [(alias, entry.name) for entry in entries for alias in entry.aliases]
        derived = [
            (entry.name[:-4] + short, entry.name)
            for entry in entries
            for short in _SHORT_ENDINGS.get(entry.name[-4:], ())
            if len(entry.name) > 5
        ]
        self._meanings: dict[str, tuple[str, ...]] = {}
        # An official name outranks another entry's alias, and a listed alias outranks a derived one.
        for pairs in (derived, aliases, [(name, name) for name in self._entries]):
            self._meanings |= _grouped(pairs)
        self._words = {written for written, _ in aliases if written.isascii()} | self._entries.keys()
        self._lengths: dict[str, set[int]] = {}
        for key in self._meanings:
            self._lengths.setdefault(key[:2], set()).add(len(key))
        self._units = {
            (entry.parent, _unit_key(written.removeprefix(entry.parent))): entry.name
            for entry in entries
            if entry.parent
            for written in (*entry.aliases, entry.name)
            if not written.isascii()
        }

    def __len__(self) -> int:
        return len(self._entries)

    def get(self, name: str) -> Institution | None:
        """The entry of this official name."""
        return self._entries.get(name)

    def meanings(self, written: str) -> tuple[str, ...]:
        """The official names that `written` can stand for. A unit may follow any name of its parent: 中科院物理所."""
        key = _fold_name(written)
        if key in self._meanings:
            return self._meanings[key]
        for length in self.heads(key):
            unit = _unit_key(key[length:])
            if names := [self._units[p, unit] for p in self._meanings[key[:length]] if (p, unit) in self._units]:
                return tuple(names)
        return ()

    def resolve(self, written: str) -> str | None:
        """The official name, or None where `written` is unknown or can mean several."""
        names = self.meanings(written)
        return names[0] if len(names) == 1 else None

    def parent_of(self, written: str) -> str | None:
        """An institution's parent. An unlisted hospital or institute belongs to the body that starts its name."""
        name = self.resolve(written)
        if name and self._entries[name].parent:
            return self._entries[name].parent
        if is_hospital(written) or _ACADEMY_INSTITUTE.search(written):
            for length in self.heads(_fold_name(written)):
                # 南开医院 and 同济堂医院 only share a word with a university.
                if length < len(written) and (length > 2 or written[1] == "大" or "附" in written):
                    return self.resolve(written[:length])
        return None

    def heads(self, folded: str, start: int = 0) -> list[int]:
        """The lengths of the listed names that begin at `start`, longest first."""
        lengths = self._lengths.get(folded[start : start + 2], ())
        room = len(folded) - start
        return sorted((n for n in lengths if n <= room and folded[start : start + n] in self._meanings), reverse=True)

    def occurrences(self, text: str, folded: str) -> Iterator[Span]:
        """Every listed name in a text, from the left and longest first. Latin names must be whole and capitalised."""
        lengths = self._lengths
        for start in [i for i in range(len(folded) - 1) if folded[i : i + 2] in lengths]:
            if folded[start].isascii() and (text[start].islower() or _inside_word(folded, start)):
                continue
            for length in self.heads(folded, start):
                written = text[start : start + length]
                one_latin_word = written.isascii() and " " not in written
                if not _inside_word(folded, start + length) and (not one_latin_word or written in self._words):
                    yield Span(start, start + length)


def _inside_word(folded: str, position: int) -> bool:
    return position > 0 and _LATIN_WORD.match(folded, position - 1) is not None


def _grouped(pairs: list[tuple[str, str]]) -> dict[str, tuple[str, ...]]:
    """Official names by folded spelling. All spellings are folded in one call, which is what makes building quick."""
    folded = fold("".join([written for written, _ in pairs]))
    groups: dict[str, tuple[str, ...]] = {}
    end = 0
    for written, name in pairs:
        start, end = end, end + len(written)
        key = folded[start:end].strip()
        if 1 < len(key) <= LONGEST_NAME and name not in (known := groups.get(key, ())):
            groups[key] = (*known, name)
    return groups


def shipped_institutions() -> list[Institution]:
    institutions = []
    kind = city = ""
    for line in Path(__file__).with_name("institutions.txt").read_text(encoding="utf-8").splitlines():
        if line.startswith("["):
            kind, _, city = line.strip("[]").partition(" ")
        elif line and not line.startswith("#"):
            name, chinese, english, parent = [*line.split("|"), "", "", ""][:4]
            aliases = (*chinese.split(), *filter(None, english.split(";")))
            institutions.append(Institution(name, aliases, parent or None, city, kind))
    return institutions
