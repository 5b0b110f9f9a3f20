"""New training sentences, made by swapping the names in labelled ones. The tagger then has to learn from context."""

import random
import re
from collections.abc import Mapping, Sequence

from mlcore.names import wordlists
from mlcore.names.directory import Institution, is_hospital
from mlcore.names.tags import Found
from mlcore.names.training.corpora import Sample

_BODIES = (
    "市人民医院 市第一人民医院 市第二医院 市中心医院 市中医院 省肿瘤医院 市妇幼保健院 省教育厅 市卫健委 省科技厅 "
    "省农业科学院 市疾控中心 市教育局 省社会科学院 生物技术研究所 先进材料研究院 市纪委监委"
)
_HOSPITALS = "附属医院 第一附属医院 附属第二医院 附属口腔医院 附属儿童医院 医学院附属第三医院"
_TRADES = "生物 制药 药业 科技 医疗 基因 集团 智能 医药 生物科技有限公司"


class Swapper:
    def __init__(
        self,
        samples: Sequence[Sample],
        words: Mapping[str, tuple[str, int]],
        institutions: Sequence[Institution],
        rng: random.Random,
    ) -> None:
        self.rng = rng
        self.seen: dict[tuple[str, bool], list[str]] = {}
        for name, kind in sorted({(text[start:end], kind) for text, spans in samples for start, end, kind in spans}):
            self.seen.setdefault((kind, name.isascii()), []).append(name)
        people = [word for word, (kind, _) in words.items() if kind == "nr"] + self.seen["PER", False] * 3
        self.given = [name[1:] for name in people if len(name) == 3 and name[0] in wordlists.SURNAMES]
        self.foreign = [word for word, (kind, _) in words.items() if kind == "nrt" and 2 < len(word) < 6]
        self.foreign += [
            part for name in self.seen["PER", False] if "·" in name for part in name.split("·") if len(part) > 1
        ] * 3
        self.towns = [word for word, (kind, count) in words.items() if kind == "ns" and len(word) == 2 and count > 20]
        self.towns += (wordlists.PROVINCES + " " + wordlists.CITIES).split() * 10
        self.full = [entry.name for entry in institutions]
        self.short = [alias for entry in institutions for alias in entry.aliases if not alias.isascii()]

    def _pick(self, spaced: str) -> str:
        return self.rng.choice(spaced.split())

    def _chinese(self) -> str:
        rng = self.rng
        # Common surnames come first in the list, and are drawn more often.
        surname = wordlists.SURNAMES[int(len(wordlists.SURNAMES) * rng.random() ** 2)]
        if rng.random() < 0.015:
            surname = self._pick(wordlists.DOUBLE_SURNAMES)
        first, second = rng.choice(self.given), rng.choice(self.given)
        forms = [first, first[0] + second[1], first[1], "某", "某某", "某" + first[1], first[0] + "某", "**"]
        return surname + rng.choices(forms, [30, 22, 31, 5, 4, 6, 1, 1])[0]

    def _foreign(self) -> str:
        """A transliterated name. Most are spliced from two, since most in real text are in no dictionary."""
        rng = self.rng
        parts = [rng.choice(self.foreign) for _ in range(rng.choice([1, 1, 2]))]
        return "·".join(
            part if rng.random() < 0.3 else part[:2] + rng.choice(self.foreign)[-rng.randint(1, 2) :] for part in parts
        )

    def _latin(self) -> str:
        first, second = self._pick(wordlists.GIVEN_NAMES), self._pick(wordlists.GIVEN_NAMES)
        family = first[:3] + second[-3:] + self._pick("son er man i ez ov ski ton s a berg")
        return self.rng.choice([family, f"{self._pick(wordlists.GIVEN_NAMES)} {family}"]).title()

    def _institution(self, old: str) -> str:
        rng, town = self.rng, self.rng.choice(self.towns)
        if is_hospital(old) and rng.random() < 0.4:
            return town + self._pick("大学 医科大学 医学院") + self._pick(_HOSPITALS)
        forms = [
            rng.choice(self.full),
            rng.choice(self.short),
            town + self._pick(wordlists.FIELDS) + self._pick("大学 学院"),
            town + self._pick("大学 学院"),
            town + self._pick(_BODIES),
            rng.choice(self.foreign) + "大学",
            rng.choice(self.given) + self._pick(_TRADES),
            town[0] + self._pick("师大 医大 农大 工大 科大 理工 财大 大"),
        ]
        return rng.choices(forms, [28, 28, 14, 5, 9, 6, 6, 4])[0]

    def _other(self, old: str, kind: str, in_domain: bool) -> str:
        rng = self.rng
        if kind == "PER" and in_domain and len(old) > 1:
            return rng.choices([self._chinese, self._foreign, self._latin], [84, 9, 7])[0]()
        if kind == "PER" and not old.isascii():
            if len(old) > 3 or old[0] not in wordlists.SURNAMES:
                return self._foreign() if rng.random() < 0.5 else rng.choice(self.seen["PER", False])
            return self._chinese() if len(old) > 1 else old
        if kind == "ORG" and (in_domain or re.search("(?:大学|学院|医院|研究所)$", old)):
            return self._institution(old)
        return rng.choice(self.seen.get((kind, old.isascii()), [old]))

    def swap(self, sample: Sample, share: float, in_domain: bool = False) -> Sample:
        """`sample` with about `share` of its names replaced, each by the same new name wherever it stands."""
        text, spans, done = "", [], 0
        new: dict[str, str] = {}
        for start, end, kind in sorted(sample.spans):
            old = sample.text[start:end]
            if old not in new:
                new[old] = self._other(old, kind, in_domain) if self.rng.random() < share else old
            padding = " " if new[old].isascii() and self.rng.random() < 0.4 else ""
            text += sample.text[done:start] + padding + new[old]
            spans.append(Found(len(text) - len(new[old]), len(text), kind))
            text += padding
            done = end
        return Sample(text + sample.text[done:], spans)
