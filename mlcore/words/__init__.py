"""Chinese word segmentation and keywords."""

from mlcore.words.extractor import keywords
from mlcore.words.segmenter import Segmenter

__all__ = ["Segmenter", "keywords"]
