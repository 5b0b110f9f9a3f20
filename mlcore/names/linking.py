"""From the organisations in a text to institutions: cuts a school back to its university, and settles short names."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property

from mlcore.names import wordlists
from mlcore.names.directory import Directory, Institution, is_hospital
from mlcore.names.entity import Entity
from mlcore.names.wordlists import REGION, any_of
from mlcore.text import Span, fold

_COUNTRY = any_of(wordlists.COUNTRIES)
_OURS = re.compile("(?:中国|我国|国家|中华人民共和国)?")
_ABROAD = re.compile(f"{_COUNTRY}(?:.{{1,6}}州)?")
_AT_HOME = re.compile(f"(?:中国)?(?:{REGION}[省市]?){{1,2}}")
_SELF_CONTAINED = re.compile(f"(?:中国|国家|{REGION})..")
_ELSEWHERE = re.compile(f"(?:{_COUNTRY}|{REGION}[省市]?|[省市县区])$")
_HAS_NAMESAKES = re.compile(
    "教育部|科技部|卫健委|卫生部|农业部|.{2}部|国务院|工程院|社科院|医科院|人大|基金委|自然科学基金委员?会?"
)
_UNIT = re.compile(
    "(?:学院|书院|系|学部|研究[所院室]|实验室|中心|校区|图书馆|委员会|党委|纪委|团委|[处部办司局组会所院科]|办公[室厅]|团队|官网|官方|方面)$"
)
_SEPARATE = re.compile("(?:附中|附小|中学|小学|幼儿园|分校|出版社|公司|学报.*)$")
_UNIVERSITY = re.compile(".{2,}?(?:大学(?:.{2,8}分校)?|学院)")
_WARD = re.compile("(?<=医院)(?!.*医院).+")
_SITE = re.compile("(?:大学|学院|医院|研究[所院])$")
_OUTLET = re.compile(
    rf"^{any_of(wordlists.MEDIA)}$|(?:报|网|新闻|周刊|杂志社?|期刊|月刊|电视台|电台|卫视|频道|视频|通讯社|编辑部|客户端|公众号|财经|学报.*)$"
)
_BODY = re.compile(
    "(?:[院所部局厅委会办署台馆系大]|大学|学校|中学|小学|[附一二三四]中|附小|中心|实验室|分校|校区|政府|组织|出版社|理工|公司|集团|股份|银行"
    "|科技|制药|药业|医药|生物|基因|医疗|智能|电子|汽车|能源)$"
)
_NAMELESS = re.compile(
    r"某|[,。、;:?!]|[一两多几\d] ?[所家]|(?<![第附])一(?:大学|学院|医院|职院|中学|公司|三甲)"
    "|^[该本我各多两这一]|^贵[校院委]|^二审"
    "|^.{0,3}(?:学术|学位|伦理|学风|道德).{0,4}委员会$"
    "|^(?:校|院|省|市|县|区|联合)?(?:学术|学位|学风|伦理|道德|规范|调查|工作|专家|评审|答辩|纪委|党委|教务|科研|人事|编辑|编委|组委)"
    "|^(?:附属|第.|人民|中心|三甲|省级|中级|高级|职业|技术|知名|重点|国家|国内|国外|顶尖|双一流|师范|医科|理工|科技|生物|教育|985|211)*"
    "(?:大学|学院|医院|学校|中学|法院|研究[所院]|实验室|公司|教育[局厅]|公安局|派出所|政府|委员会|出版社|协会|学会)$"
)
_DEPARTMENT = re.compile(
    f"^{any_of(wordlists.DISCIPLINES)}(?:.*(?:学院|系|学部|实验室)|院)$|^(?!.*大学).{{2,8}}与.{{2,8}}学院$"
)
_ENGLISH = re.compile("universit|institut|hospital|college|academy")
_ACADEMIC = re.compile(any_of(wordlists.CAMPUS_WORDS.replace(" 回应", "") + " 论文 学术 学院 高校 考研 学位"))
_LEGISLATURE = re.compile(any_of(wordlists.LEGISLATURE))
_NOT_ACADEMIC = ("government", "company")
_FIELDS = frozenset(f"{wordlists.DISCIPLINES} 生物医药 生物科技 生物医疗 新能源 转基因 高科技 微生物".split())
_NEARBY = 40


def institutions(text: str, entities: Sequence[Entity], directory: Directory) -> list[Entity]:
    """The universities, institutes, hospitals, companies and government bodies among `entities`, each spelling once.

    A school is cut back to its university; a hospital keeps its name. Journals, media and platforms are left out.
    """
    linker = Linker(text, fold(text), entities, directory)
    distinct: dict[str, Entity] = {}
    for parts in linker.parts:
        for part in parts:
            linked = linker.link(part)
            distinct.setdefault(linked.text, linked)
    return list(distinct.values())


class Linker:
    def __init__(self, text: str, folded: str, entities: Sequence[Entity], directory: Directory) -> None:
        self.text, self.folded, self.entities, self.directory = text, folded, entities, directory
        self.parts = [list(self._parts(entity)) for entity in entities]
        self._stated: dict[str, bool] = {}

    def named(self) -> list[Entity]:
        """The entities with their spans unchanged, each organisation under the name of the institution in it."""
        named = list(self.entities)
        for i, parts in enumerate(self.parts):
            if len(parts) == 1 and named[i].type == "ORG":
                linked = self.link(parts[0])
                named[i] = replace(named[i], name=linked.name, parent=linked.parent)
        return named

    def link(self, span: Span) -> Entity:
        written = self.text[span.start : span.end]
        names = self.directory.meanings(written)
        name = names[0] if len(names) == 1 else self._settle(names, span)
        return Entity(*span, "ORG", written, name, self.directory.parent_of(name or written))

    def _parts(self, entity: Entity) -> Iterator[Span]:
        """The institutions within a span: none, one, or several run together, as in 清华北大."""
        start, end = entity.start, entity.end
        if entity.type == "PER" or (entity.type == "LOC" and not _SITE.search(self.folded[start:end])):
            return
        if self.folded[start - 1 : start] == "《" and self.folded[end : end + 1] == "》":
            return
        if ward := _WARD.search(self.folded, start, end):
            end = ward.start()
        while start < end:
            head = self._listed(start, end)
            if head is None:
                yield from self._unlisted(start, end)
                return
            rest = self.folded[head.end : end]
            if self._is_own_body(head, end):
                if _looks_like_an_institution(self.folded[head.start : end]):
                    yield Span(head.start, end)
                return
            if not (self.folded[head.start : head.end].endswith("人大") and _LEGISLATURE.match(self.folded, head.end)):
                yield self._with_its_place(head)
            if not self.directory.heads(rest) or is_hospital(rest):
                return
            start = head.end

    def _listed(self, start: int, end: int) -> Span | None:
        """The listed name that a span begins with, after the place where it is, if that is given."""
        written, folded = self.text[start:end], self.folded[start:end]
        if self.directory.meanings(written):
            return Span(start, end)
        for first, last in self.directory.occurrences(written, folded):
            entries = filter(None, map(self.directory.get, self.directory.meanings(written[first:last])))
            if any(_may_follow(folded[:first], folded[first:last], entry) for entry in entries):
                return Span(start + first, start + last)
        return None

    def _is_own_body(self, head: Span, end: int) -> bool:
        """Whether what follows a listed name makes another body of it, and not one of its departments."""
        name, rest = self.folded[head.start : head.end], self.folded[head.end : end]
        if not rest or name.isascii():
            return False
        if is_hospital(rest) or _SEPARATE.search(rest):
            return True
        if name.endswith(("科院", "科学院")) and rest.endswith(("所", "研究院")):
            return True
        department = (
            _UNIT.search(rest) or _ACADEMIC.match(rest) or rest.startswith(tuple(wordlists.DISCIPLINES.split()))
        )
        another = rest in ("大学", "学院") or (len(name) < 4 and rest.endswith("大学"))
        return not self.directory.heads(rest) and (another or (len(name) < 3 and len(rest) > 1 and not department))

    def _with_its_place(self, head: Span) -> Span:
        """韩国教育部 and 省卫健委 are not the national bodies, so they keep their place and stay unlinked."""
        if _HAS_NAMESAKES.fullmatch(self.folded, *head):
            place = _ELSEWHERE.search(self.folded, max(0, head.start - 6), head.start)
            return Span(place.start(), head.end) if place else head
        return head

    def _unlisted(self, start: int, end: int) -> Iterator[Span]:
        name = self.folded[start:end]
        if not _looks_like_an_institution(name):
            return
        head = _UNIVERSITY.match(name)
        if head and not is_hospital(name) and _UNIT.search(name, head.end()):
            end = start + head.end()
        country = re.match(_COUNTRY + "(?![国皇].)(?=.{2,}大学)", self.folded[start:end])
        # Without its country, 美国东北大学 would be taken for the one in Shenyang.
        if country and not self.directory.meanings(self.text[start + country.end() : end]):
            start += country.end()
        yield Span(start, end)

    @cached_property
    def _certain(self) -> set[str]:
        """The institutions that the text names beyond doubt."""
        names = (self.directory.resolve(self.text[start:end]) for parts in self.parts for start, end in parts)
        return {name for name in names if name}

    def _settle(self, names: Sequence[str], span: Span) -> str | None:
        """Choose among the meanings of a short name by the first kind of evidence that there is, or leave it open."""
        entries = [entry for name in names if (entry := self.directory.get(name))]
        if not entries:
            return None
        around = self.folded[max(0, span.start - _NEARBY) : span.end + _NEARBY]
        for fitting in (
            [entry for entry in entries if entry.name in self._certain or entry.parent in self._certain],
            [entry for entry in entries if self._states(entry.city) or self._states(_region(entry.name))],
            [entry for entry in entries if entry.kind not in _NOT_ACADEMIC and _ACADEMIC.search(around)],
        ):
            if fitting:
                return fitting[0].name if len(fitting) == 1 else None
        return None

    @cached_property
    def _outside_names(self) -> str:
        """The text less its institutions: the 南京 of 南京农业大学 says nothing of which 南大 is meant."""
        spans = [span for parts in self.parts for span in parts]
        edges = zip([0, *(end for _, end in spans)], [*(start for start, _ in spans), len(self.text)], strict=True)
        return " ".join(self.folded[start:end] for start, end in edges)

    def _states(self, place: str) -> bool:
        if place not in self._stated:
            self._stated[place] = bool(place) and place in self._outside_names
        return self._stated[place]


def _looks_like_an_institution(name: str) -> bool:
    if name.isascii():
        return " " in name and _ENGLISH.search(name) is not None
    if name in _FIELDS:
        return False
    unnamed = _OUTLET.search(name) or _NAMELESS.search(name) or _DEPARTMENT.match(name)
    return len(name) > 1 and not unnamed and _BODY.search(name) is not None


def _may_follow(prefix: str, name: str, entry: Institution) -> bool:
    """Whether `name` still means `entry` after `prefix`: 哈佛大学 does after 美国, but 东北大学 does not."""
    if _OURS.fullmatch(prefix):
        return True
    if _HAS_NAMESAKES.fullmatch(name):
        return False
    if _ABROAD.fullmatch(prefix):
        return not entry.city
    in_its_province = _AT_HOME.fullmatch(prefix) and len(name) > 3 and name.endswith("大学")
    return bool(in_its_province or _SELF_CONTAINED.match(name) or prefix.removesuffix("市") == entry.city)


def _region(name: str) -> str:
    match = re.match(REGION, name)
    return match[0] if match else ""
