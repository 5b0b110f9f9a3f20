"""Fitting a linear model to texts' labels, where the model scores windows and nearly every text is an easy negative."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from mlcore.screening.features import BUCKETS, COLUMNS, Block
from mlcore.screening.lexicon import lexicon
from mlcore.screening.linear import Floats, Linear, sigmoid
from mlcore.screening.units import Indices, blocks


class Corpus:
    """Texts read into blocks once, with their windows numbered straight through."""

    def __init__(self, texts: Sequence[str]) -> None:
        self.blocks = [Block(texts[part]) for part in blocks(texts)]
        counts = np.concatenate([np.diff(block.windows.first) for block in self.blocks])
        self.first = np.append(0, np.cumsum(counts))
        self.owners = np.repeat(np.arange(len(texts)), counts)
        self._edges = np.cumsum([0, *(len(block.masks) for block in self.blocks)])

    def each(self, measure: Callable[[Block], NDArray[Any]]) -> NDArray[Any]:
        return np.concatenate([measure(block) for block in self.blocks])

    def split(self, chosen: Indices) -> list[tuple[Block, Indices]]:
        """Each block with its own numbers for the chosen windows, which must be in order."""
        parts = np.split(chosen, np.searchsorted(chosen, self._edges[1:-1]))
        return [(b, part - edge) for b, part, edge in zip(self.blocks, parts, self._edges, strict=False) if len(part)]

    def matrix(self, chosen: Indices) -> Any:
        from scipy.sparse import vstack

        return vstack([block.matrix(part) for block, part in self.split(chosen)], format="csr")

    def best(self, logits: Floats) -> Indices:
        """Each text's highest-scoring window."""
        top = np.flatnonzero(logits == np.maximum.reduceat(logits, self.first[:-1])[self.owners])
        return top[np.searchsorted(top, self.first[:-1])]


@dataclass(frozen=True)
class Prior:
    """How far weights may stray from zero: standard deviations of their normal prior, in logits."""

    hashed: float
    concepts: float
    bias: float = 10.0


@dataclass(frozen=True)
class Rows:
    """Windows to train on, in order, with their targets (0 to 1) and weights."""

    windows: Indices
    targets: Floats
    weights: Floats


def logistic(matrix: Any, targets: Floats, weights: Floats, offsets: Floats | float = 0.0, steps: int = 100) -> Floats:
    """Logistic regression with a standard normal prior. Scale a column to widen its prior."""
    from scipy.optimize import minimize

    squares = matrix.multiply(matrix) if hasattr(matrix, "multiply") else matrix**2
    # Frequent columns have far more curvature than rare ones. Evening that out saves most of the steps.
    unit = 1 / np.sqrt(1 + 0.02 * (squares.T @ np.minimum(weights, 1)))

    def loss(scaled: Floats) -> tuple[float, Floats]:
        coefficients = scaled * unit
        logits = matrix @ coefficients.astype(matrix.dtype) + offsets
        value = weights @ (np.logaddexp(0, logits) - targets * logits) + coefficients @ coefficients / 2
        slope = matrix.T @ (weights * (sigmoid(logits) - targets)).astype(matrix.dtype) + coefficients
        return value, slope * unit

    options = {"maxiter": steps, "maxcor": 6, "ftol": 1e-6}
    return minimize(loss, np.zeros(matrix.shape[1]), jac=True, method="L-BFGS-B", options=options).x * unit


def _without_private_words(matrix: Any, rows: Rows, groups: Indices) -> Any:
    """Remove from positive rows the n-grams that only one case has: its names, and its subject. `groups` is by row."""
    entries = np.repeat(np.arange(matrix.shape[0]), np.diff(matrix.indptr))
    inside = np.flatnonzero((rows.targets[entries] == 1) & (matrix.indices < BUCKETS))
    columns, cases = matrix.indices[inside], groups[entries[inside]]
    some_case = np.zeros(BUCKETS, np.int64)
    some_case[columns] = cases
    shared = np.zeros(BUCKETS, np.bool_)
    shared[columns[some_case[columns] != cases]] = True
    matrix.data[inside[~shared[columns]]] = 0
    matrix.eliminate_zeros()
    return matrix


def _leeway(matrix: Any, rows: Rows) -> Floats:
    """A factor on each column's prior: wider for what is rare, and for what the two classes use at different rates."""
    present = matrix.sign().T
    positive, negative = rows.weights * rows.targets, rows.weights * (1 - rows.targets)
    with_it, against = present @ positive, present @ negative
    contrast = np.abs(np.log((with_it + 0.5) / (against * positive.sum() / max(negative.sum(), 1e-9) + 0.5)))
    rarity = np.log((rows.weights.sum() + 4) / (with_it + against + 3)) / np.log(rows.weights.sum() + 4)
    return np.minimum(0.5 + 0.6 * contrast, 2.5) * 1.9 * rarity


def fit_rows(corpus: Corpus, rows: Rows, groups: Indices, prior: Prior, offsets: Floats | float = 0.0) -> Linear:
    """`groups` numbers each text's case. `offsets` are logits that the rows already have from another model."""
    from scipy.sparse import hstack

    matrix = _without_private_words(corpus.matrix(rows.windows), rows, groups[corpus.owners[rows.windows]])
    used = np.flatnonzero(np.bincount(matrix.indices, minlength=COLUMNS) > 1)
    spread = np.append(np.where(used < BUCKETS, prior.hashed * _leeway(matrix, rows)[used], prior.concepts), prior.bias)
    design = hstack([matrix[:, used], np.ones((matrix.shape[0], 1), np.float32)], format="csr")
    design.data *= spread[design.indices]
    fitted = logistic(design, rows.targets, rows.weights, offsets) * spread
    weights = np.zeros(COLUMNS)
    weights[used] = fitted[:-1]
    return Linear.from_weights(weights, float(fitted[-1]))


def draw(interest: Floats, size: int, rng: np.random.Generator) -> tuple[Indices, Floats]:
    """About `size` places, drawn in proportion to `interest`, and how many places each one stands for."""
    chances = np.zeros(len(interest))
    for _ in range(8):
        rest = chances < 1
        total = interest[rest].sum()
        if total <= 0:
            break
        chances[rest] = np.minimum(interest[rest] * (max(size - np.count_nonzero(~rest), 1) / total), 1)
    drawn = np.flatnonzero(rng.random(len(interest)) < chances)
    return drawn, 1 / chances[drawn]


def choose_rows(
    corpus: Corpus, logits: Floats, positive: NDArray[np.bool_], weights: Floats, size: int, rng: np.random.Generator
) -> Rows:
    """Each positive text's best window, and a sample of the others' windows in which the hard ones are all kept.

    A text of weight zero is left out.
    """
    others = np.where(positive, 0, weights)[corpus.owners]
    drawn, stands_for = draw(others * (np.sqrt(sigmoid(logits)) + 0.003), size, rng)
    best = corpus.best(logits)[positive & (weights > 0)]
    windows = np.concatenate([best, drawn])
    order = np.argsort(windows)
    row_weights = weights[corpus.owners[windows]] * np.append(np.ones(len(best)), stands_for)
    return Rows(windows[order], (order < len(best)).astype(np.float64), row_weights[order])


def lexicon_logits(block: Block) -> Floats:
    """A first guess from the lexicon alone, to pick windows before any model exists."""

    def has(*names: str) -> NDArray[np.bool_]:
        return block.masks & lexicon().mask(*names) != 0

    return -12.0 + 4.0 * has("research") + 4.0 * has("wrong") + 2.0 * has("process") + has("work") + has("person")


def case_weights(groups: Indices) -> Floats:
    """The posts of one case share a weight of the root of their number, so that a large case cannot rule the model."""
    _, which, sizes = np.unique(groups, return_inverse=True, return_counts=True)
    return 1 / np.sqrt(sizes[which])
