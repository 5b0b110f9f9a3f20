"""How the labelling is going: counts, agreement, and whether it still finds anything."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby

from django.db.models import Count

from annotation.models import QUEUED, Label, Settled, Value

DRY_RUN = 100
"""After this many labels in a row with nothing relevant, the queue has little left to find."""


def counts() -> dict[str, int]:
    """Real posts by settled value, and how many are in conflict."""
    real = Settled.objects.filter(protects__isnull=False)
    found = dict(real.values_list("value").annotate(count=Count("pk")))
    return {value: found.get(value, 0) for value in Value.values} | {"conflicts": real.filter(conflict=True).count()}


@dataclass(frozen=True)
class Agreement:
    """`kappa` is None while everyone has given one and the same answer, which shows nothing."""

    pairs: int
    share: float
    kappa: float | None


def kappa(pairs: Sequence[tuple[str, str]]) -> Agreement | None:
    """Cohen's κ between first and second opinions."""
    if not pairs:
        return None
    first, second = (Counter(side) for side in zip(*pairs, strict=True))
    observed = sum(one == other for one, other in pairs) / len(pairs)
    chance = sum(first[value] * second[value] for value in first) / len(pairs) ** 2
    return Agreement(len(pairs), observed, (observed - chance) / (1 - chance) if chance < 1 else None)


def agreement() -> Agreement | None:
    """Over the posts on which two people have given a clear opinion."""
    clear = Label.objects.standing().opinions().exclude(value=Value.UNSURE).exclude(user=None)
    twice = clear.values("post").annotate(count=Count("pk")).filter(count__gt=1).values("post")
    rows = clear.filter(post__in=twice).order_by("post", "pk").values_list("post", "value")
    groups = ([value for _post, value in group] for _key, group in groupby(rows, lambda row: row[0]))
    return kappa([(values[0], values[1]) for values in groups])


def findings() -> list[bool]:
    """For each answer in the queue, in order, whether it found a relevant post."""
    answers = Label.objects.standing().filter(via__in=QUEUED, post__settled__protects__isnull=False)
    return [value == Value.RELEVANT for value in answers.order_by("pk").values_list("value", flat=True)]


def since_last_find(found: Sequence[bool]) -> int:
    return next((count for count, relevant in enumerate(reversed(found)) if relevant), len(found))
