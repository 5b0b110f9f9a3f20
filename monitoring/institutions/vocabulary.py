"""The directory and segmenter in use."""

from functools import cache

from mlcore.names import Directory, shipped_institutions
from mlcore.words import Segmenter


@cache
def directory() -> Directory:
    return Directory(shipped_institutions())


@cache
def segmenter() -> Segmenter:
    return Segmenter()
