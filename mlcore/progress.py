"""How long work says how far it has got."""

from collections.abc import Callable

Progress = Callable[[float], None]
"""Reports the share done. It may raise to stop the work, so call it often."""


def no_progress(share: float) -> None:
    """For work that nobody watches."""


def part(progress: Progress, start: float, end: float) -> Progress:
    """Report one part, which counts from 0 to 1, as the stretch from `start` to `end` of the whole."""
    return lambda share: progress(min(end, start + share * (end - start)))
