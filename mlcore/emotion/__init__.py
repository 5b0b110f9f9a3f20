"""The emotion of a post, in six classes, and the words behind it."""

from mlcore.emotion.model import attended, emotions
from mlcore.emotion.reading import EMOTIONS

__all__ = ["EMOTIONS", "attended", "emotions"]
