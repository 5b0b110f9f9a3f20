"""The figures by which screening is judged."""

from collections.abc import Sequence

import numpy as np

from mlcore.screening.linear import Floats
from mlcore.screening.training.data import Post


def figures(posts: Sequence[Post], scores: Floats, threshold: float, without: str | None = None) -> dict[str, float]:
    """Posts with an open label are left out, and so is the case named by `without`."""
    from sklearn.metrics import average_precision_score

    rows = [row for row, post in enumerate(posts) if post.label is not None and not (without and post.case == without)]
    truth, flagged = np.array([posts[row].label for row in rows]), scores[rows] >= threshold
    cases = np.array([posts[row].case or "" for row in rows])
    hits = np.count_nonzero(truth & flagged)
    result = {
        "ap": average_precision_score(truth, scores[rows]),
        "precision": hits / max(flagged.sum(), 1),
        "recall": hits / truth.sum(),
        "f1": 2 * hits / (truth.sum() + flagged.sum()),
    }
    if any(cases[truth]):
        result["cases_caught"] = len(set(cases[truth & flagged])) / len(set(cases[truth]))
    return {name: round(float(value), 3) for name, value in result.items()}
