"""Word2vec and Doc2vec, pre-trained on the stored posts. Only their arrays are kept."""

from typing import Any

import numpy as np
from gensim.models import Doc2Vec, Word2Vec
from gensim.models.callbacks import CallbackAny2Vec
from gensim.models.doc2vec import TaggedDocument
from numpy.typing import NDArray

from mlcore.classifiers.tokens import PAD
from mlcore.progress import Progress

WORD_DIMENSIONS = 64
_WORDS_TO_READ = 6_000_000


class _Report(CallbackAny2Vec):
    def __init__(self, progress: Progress) -> None:
        self.progress = progress
        self.done = 0

    def on_epoch_end(self, model: Word2Vec) -> None:
        self.done += 1
        self.progress(self.done / model.epochs)


def _options(documents: list[list[int]], seed: int, progress: Progress) -> dict[str, Any]:
    """A small corpus gets more passes. There is one worker, because with more the result changes from run to run."""
    epochs = int(np.clip(_WORDS_TO_READ // sum(map(len, documents)), 3, 30 if len(documents) > 2_000 else 100))
    return {"min_count": 1, "epochs": epochs, "workers": 1, "seed": seed, "callbacks": [_Report(progress)]}


def _as_words(documents: list[list[int]], size: int) -> list[list[str]]:
    """gensim would take a number for a row of its own table."""
    names = [str(number) for number in range(size)]
    return [[names[number] for number in document] for document in documents]


def _by_number(model: Word2Vec, vectors: NDArray[np.float32], size: int) -> NDArray[np.float32]:
    table = np.zeros((size, vectors.shape[1]), np.float32)
    table[[int(word) for word in model.wv.index_to_key]] = vectors
    return table


def cbow(documents: list[list[int]], size: int, seed: int, progress: Progress) -> NDArray[np.float32]:
    """A CBOW vector for each word number, centred and of one length, so that rare words are not drowned."""
    model = Word2Vec(_as_words(documents, size), vector_size=WORD_DIMENSIONS, **_options(documents, seed, progress))
    vectors = model.wv.vectors - model.wv.vectors.mean(axis=0)
    vectors *= 2 / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)
    table = _by_number(model, vectors, size)
    table[PAD] = 0
    return table


def doc2vec(
    documents: list[list[int]], size: int, dimensions: int, negatives: int, seed: int, progress: Progress
) -> NDArray[np.float32]:
    """The output vectors of a PV-DBOW Doc2vec model, which are all that inferring a text's vector needs."""
    tagged = [TaggedDocument(words, [row]) for row, words in enumerate(_as_words(documents, size))]
    options = _options(documents, seed, progress)
    model = Doc2Vec(tagged, dm=0, vector_size=dimensions, negative=negatives, alpha=0.05, sample=0, **options)
    return _by_number(model, model.syn1neg, size)
