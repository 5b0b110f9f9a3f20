"""The paper's route, kept as a baseline: jieba's HMM part-of-speech tagger, helped by the list of institutions."""

from collections.abc import Iterable, Sequence

import jieba
import jieba.posseg

from mlcore.names.directory import Institution
from mlcore.names.entity import Entity
from mlcore.names.tags import EntityType

_TYPES: dict[str, EntityType] = {"nr": "PER", "nt": "ORG", "ns": "LOC"}


class HmmTagger:
    def __init__(self, institutions: Iterable[Institution]) -> None:
        self._official = {institution.name for institution in institutions}
        self._tagger = jieba.posseg.POSTokenizer(jieba.Tokenizer())
        for name in sorted(self._official):
            self._tagger.tokenizer.add_word(name, tag="nt")

    def find_names(self, texts: Sequence[str]) -> list[list[Entity]]:
        return [self._entities(text) for text in texts]

    def _entities(self, text: str) -> list[Entity]:
        entities, end = [], 0
        for word, tag in self._tagger.cut(text):
            start, end = end, end + len(word)
            if kind := _TYPES.get(tag[:2]):
                entities.append(Entity(start, end, kind, word, word if word in self._official else None))
        return entities
