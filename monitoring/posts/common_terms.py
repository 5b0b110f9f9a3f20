"""Search for terms that are too common for the index.

The index gives every match, and sorting the 200,000 posts that hold 的 takes a second. Reading posts in the page's own
order finds the first thirty at once. A look at the first few thousand tells which way is quicker.
"""

from collections.abc import Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
from django.db.models import Avg, BooleanField, Count, Func, Max, Q, Value
from django.db.models.functions import Length
from numpy.typing import NDArray

from mlcore.text import code_points, fold, fold_codes
from monitoring.core.database import is_postgres
from monitoring.posts.models import Post, PostQuerySet

MANY = 10_000
"""So many matches are still quick through the index, which gives their exact number."""
SAMPLE_POSTS, SAMPLE_CHARACTERS = 8000, 1_000_000


class Sample(NamedTuple):
    matches: int
    is_everything: bool


@cache
def _folded() -> NDArray[np.uint32]:
    return fold_codes(np.arange(0x10000, dtype=np.uint32))


def _any_form(code: int) -> str:
    """A character class of all that the index takes for this character."""
    forms = np.flatnonzero(_folded() == code).tolist() or [code]
    if is_postgres():
        return "[" + "".join(f"\\U{form:08x}" for form in forms) + "]"
    if len(forms) == 1 and code > 127:
        return chr(code)
    return "[" + "".join(sorted(map(chr, forms), key="^".__eq__)) + "]"  # GLOB has no escapes: ] and - first, ^ last


def holds(wanted: Sequence[str], field: str = "text") -> Q:
    """True of the same posts as `search.matching`, but read from their texts."""
    # Inside CASE, PostgreSQL does not take the test for a rare one, and so keeps to the index that gives the order.
    joiner, around = (" ~ ", "") if is_postgres() else (" GLOB ", "*")
    form = {"arg_joiner": joiner, "template": "CASE WHEN %(expressions)s THEN true ELSE false END"}
    patterns = ("".join([around, *map(_any_form, code_points(fold(term)).tolist()), around]) for term in wanted)
    return Q(*(Func(field, Value(pattern), output_field=BooleanField(), **form) for pattern in patterns))


def worth_reading(posts: PostQuerySet, wanted: Sequence[str], enough: int) -> Sample | None:
    """A sample from the start of the ordered `posts`, if `holds` finds the first `enough` sooner than the index."""
    stored = Post.objects.order_by("-pk")[:50].aggregate(posts=Max("pk", default=0), length=Avg(Length("text")))
    if stored["posts"] <= MANY:
        return None
    size = min(SAMPLE_POSTS, int(SAMPLE_CHARACTERS / stored["length"]))
    seen = posts[:size].aggregate(posts=Count("pk"), matches=Count("pk", filter=holds(wanted)))
    common = seen["matches"] > max(enough, MANY * size / stored["posts"])
    return Sample(seen["matches"], seen["posts"] < size) if common or seen["posts"] < size else None
