"""The model in use."""

import zlib
from collections.abc import Sequence
from dataclasses import dataclass
from functools import lru_cache
from pathlib import Path
from typing import Any

from mlcore import store
from mlcore.screening import STARTER, Screener, load_screener
from mlcore.screening.context import FLOOR
from monitoring.posts.models import Post
from monitoring.screening.models import ModelVersion
from monitoring.screening.scale import Rescaled


@dataclass(frozen=True)
class ActiveModel:
    """`stamp` changes whenever scores would: with the version, and with the starter that it builds on."""

    screener: Screener
    threshold: float
    stamp: int

    def columns(self, texts: Sequence[str], context: Post.Context = Post.Context.PENDING) -> dict[str, Sequence[Any]]:
        """The score columns of posts with these texts, before context."""
        scores, state = self.screener.score(texts).tolist(), context.value
        return {
            "own_score": scores,
            "score": scores,
            "context": [state if score >= FLOOR else None for score in scores],
            "model_stamp": [self.stamp] * len(scores),
        }


@lru_cache(maxsize=2)
def _load(path: Path | None, starter: Path) -> tuple[Screener, int]:
    screener = load_screener(path)
    if path and (knots := store.load(path)[0].get("knots")):
        screener = Rescaled(screener, knots)
    return screener, zlib.crc32(path.name.encode() if path else b"", zlib.crc32(starter.read_bytes())) >> 1


def model_of(version: ModelVersion | None) -> ActiveModel:
    screener, stamp = _load(version.path if version else None, store.shipped(STARTER))
    chosen = version.threshold if version else None
    return ActiveModel(screener, screener.threshold if chosen is None else chosen, stamp)


def active_model() -> ActiveModel:
    return model_of(ModelVersion.objects.filter(active=True).first())
