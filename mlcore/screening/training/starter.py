"""Training the starter. Its calibration and threshold come from out-of-fold scores alone."""

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from mlcore.screening.context import rarity_table, with_context
from mlcore.screening.features import BUCKETS
from mlcore.screening.fitting import Corpus, Prior, Rows, case_weights, choose_rows, fit_rows, lexicon_logits, logistic
from mlcore.screening.linear import Floats, Linear, sigmoid
from mlcore.screening.model import THRESHOLD, Model, pool, pooling_features
from mlcore.screening.training.dataset import FOLDS, Dataset
from mlcore.screening.training.figures import figures
from mlcore.screening.training.network import Characters, characters, encoder_table, fit_network
from mlcore.screening.units import Indices

JOINT = Prior(hashed=1.7, concepts=0.5)
# Fitted together, concepts explain so much that the n-grams learn too little for posts that the lexicon misses.
NGRAMS_ALONE, CONCEPTS_ALONE = Prior(hashed=3, concepts=0), Prior(hashed=0, concepts=0.4)
ROWS = 30_000
NETWORK_ROWS = 18_000
MEMBERS = 3
"""Networks in the second stage. The folds, which only calibrate, make do with one each."""


def _network_rows(corpus: Corpus, data: Dataset, logits: Floats, weights: Floats, rng: np.random.Generator) -> Rows:
    """The network sees only likely windows when it scores, so an easy one need not stand for all its like."""
    rows = choose_rows(corpus, logits, data.positive, weights, NETWORK_ROWS, rng)
    own = weights[corpus.owners[rows.windows]]
    return replace(rows, weights=own * (rows.weights / own) ** 0.25 * (1 + rows.targets))


def _fit(corpus: Corpus, data: Dataset, weights: Floats, table: Characters, members: int = 1) -> Model:
    """Each round picks its hard negatives, and each long positive's window, by the round before. Not yet calibrated."""
    rng = np.random.default_rng(0)
    logits = corpus.each(lexicon_logits)
    for priors in ([JOINT], [JOINT], [JOINT, JOINT, NGRAMS_ALONE, CONCEPTS_ALONE]):
        samples = [choose_rows(corpus, logits, data.positive, weights, ROWS, rng) for _ in priors]
        fitted = [fit_rows(corpus, rows, data.groups, prior) for rows, prior in zip(samples, priors, strict=True)]
        linear = Linear.average(fitted)
        logits = corpus.each(linear.logits)
    samples = [_network_rows(corpus, data, logits, weights, rng) for _ in range(members)]
    return Model(linear, (), fit_network(corpus, samples, table))


def _rarity(corpus: Corpus, data: Dataset) -> NDArray[np.uint8]:
    """Counted over real negatives only, so that no case leaves its names in the table."""
    ordinary = (data.weights > 0) & ~data.positive & (np.arange(len(data.posts)) < data.originals)
    ordinary[data.where("written", "english")] = False
    counts, start = np.zeros(BUCKETS, np.int64), 0
    for block in corpus.blocks:
        counted = ordinary[start + block.units.owners()]
        counts += np.bincount(np.concatenate([grams[counted] for grams in block.grams[:2]]), minlength=BUCKETS)
        start += len(block.units.starts) - 1
    return rarity_table(counts)


def _pooling(corpus: Corpus, data: Dataset, logits: Floats) -> Floats:
    rows = np.array([row for row in data.where("stream", "posts") if data.posts[row].label is not None])
    features = np.column_stack(pooling_features(logits, corpus.first))[rows]
    spread = np.array([10, 10, 0.5, 1])
    return logistic(features * spread, data.positive[rows] * 1.0, np.ones(len(rows)), steps=300) * spread


def _final(data: Dataset, rows: Indices, logits: Floats, rarity: NDArray[np.uint8]) -> Floats:
    posts = [data.posts[row] for row in rows]
    days = np.array([post.day for post in posts])
    return with_context([post.text for post in posts], days, sigmoid(logits[rows]), rarity)[0]


def _best_shift(data: Dataset, logits: Floats, rarity: NDArray[np.uint8]) -> float:
    """The shift that gives the stream the highest sum of F1 and cases caught at THRESHOLD, smoothed as both are jagged.

    F1 alone would set the threshold too high: a missed case costs an office more than a needless flag.
    """
    rows = data.where("stream")
    weights = case_weights(data.groups[rows]) * [data.posts[row].label is not None for row in rows]
    truth = np.where(data.positive[rows], weights, 0)
    truth *= np.count_nonzero(truth) / truth.sum()
    errors = np.where(data.positive[rows], 0, weights)
    cases = np.where(data.positive[rows], data.groups[rows], -1)
    shifts, merits = np.arange(-1.5, 3.1, 0.25), []
    for shift in shifts:
        flagged = _final(data, rows, logits + shift, rarity) >= THRESHOLD
        f1 = 2 * truth[flagged].sum() / (truth.sum() + truth[flagged].sum() + errors[flagged].sum())
        merits.append(f1 + len(np.setdiff1d(cases[flagged], -1)) / len(np.setdiff1d(cases, -1)))
    return float(shifts[2 + np.convolve(merits, [1, 2, 3, 2, 1], mode="valid").argmax()])


def train_starter(data: Dataset, encoder: str) -> tuple[Model, NDArray[np.uint8], dict[str, dict[str, float]]]:
    """The model, the rarity table for event context, and out-of-fold figures for each source."""
    corpus = Corpus([post.text for post in data.posts])
    table = characters(corpus, *encoder_table(encoder))
    held_out = np.zeros(len(corpus.owners))
    for fold in range(FOLDS):
        logits = corpus.each(_fit(corpus, data, data.weights * (data.folds != fold), table).window_logits)
        held_out = np.where(data.folds[corpus.owners] == fold, logits, held_out)
    rarity, pooling = _rarity(corpus, data), _pooling(corpus, data, held_out)
    pooling[0] += _best_shift(data, pool(held_out, corpus.first, pooling.tolist()), rarity)
    logits = pool(held_out, corpus.first, pooling.tolist())
    report = {
        source: figures([data.posts[row] for row in rows], _final(data, rows, logits, rarity), THRESHOLD)
        for source in ("stream", "posts", "written", "english")
        if data.positive[rows := data.where(source)].any()
    }
    model = _fit(corpus, data, data.weights, table, MEMBERS)
    return replace(model, pooling=tuple(pooling.tolist())), rarity, report
