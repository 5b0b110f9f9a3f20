"""Doc2vec, then SMOTE, then a classifier: the pipeline of the research-integrity TextCNN paper."""

from abc import abstractmethod

import numpy as np
from numpy.typing import NDArray

from mlcore.classifiers.exact import Floats, sigmoid, snap, snap_all
from mlcore.classifiers.holdback import Fold
from mlcore.classifiers.margin import WordClassifier
from mlcore.classifiers.tokens import Packed, Words
from mlcore.progress import Progress, part
from mlcore.store import Arrays

Labels = NDArray[np.bool_]

NEGATIVES = 5
_NOISE_WORDS = 256
_STEPS = 10
_RIDGE = 0.02
_CHUNK = 500


def inference_weights(output: Floats, counts: Floats, seed: int) -> Arrays:
    """What `infer` needs, from the model's output vectors and each word's count."""
    chance = counts**0.75 / (counts**0.75).sum()
    curvature = (NEGATIVES + 1) / 4 * (output.T * chance) @ output
    noise = output[np.random.default_rng(seed).choice(len(output), _NOISE_WORDS, p=chance)]
    step = np.linalg.inv(curvature + _RIDGE * np.eye(output.shape[1]))
    return snap_all({"doc2vec.output": output, "doc2vec.noise": noise, "doc2vec.step": step})


def infer(documents: list[list[int]], weights: Arrays) -> Floats:
    """Each text's Doc2vec vector: one that predicts its words, and not noise words.

    gensim's `infer_vector` starts at random and draws new noise at every step, so it gives another vector each time.
    This climbs the same objective from zero against one fixed draw, in steps scaled by a bound on its curvature.
    """
    packed = Packed.of(documents)
    starts, owners = packed.starts, packed.owners
    words, noise = weights["doc2vec.output"][packed.ids], weights["doc2vec.noise"]
    vectors = np.zeros((len(documents), words.shape[1]))
    for _ in range(_STEPS):
        missed = snap(sigmoid(-np.einsum("ij,ij->i", vectors[owners], words)))
        pull = np.add.reduceat(missed[:, None] * words, starts) / packed.lengths[:, None]
        push = snap(sigmoid(vectors @ noise.T)) @ noise * (NEGATIVES / len(noise))
        vectors = snap(vectors + snap(pull - push - _RIDGE * vectors) @ weights["doc2vec.step"])
    return vectors


def oversample(vectors: Floats, positive: Labels, ratio: int, seed: int) -> tuple[Floats, Labels]:
    """Add SMOTE's positives until there is one for every `ratio` other texts. Real rows come first."""
    from imblearn.over_sampling import SMOTE

    found, wanted = int(positive.sum()), int((~positive).sum()) // ratio
    if wanted <= found:
        return vectors, positive
    smote = SMOTE(sampling_strategy={1: wanted}, k_neighbors=min(5, found - 1), random_state=seed)
    vectors, labels = smote.fit_resample(vectors, positive.astype(int))
    return vectors, labels == 1


class Doc2vecClassifier(WordClassifier):
    """Unlabelled texts count as negative. A subclass supplies the last step, which works on vectors."""

    ratio: int
    dimensions: int

    @abstractmethod
    def fit_vectors(self, vectors: Floats, positive: Labels, progress: Progress) -> None:
        """Add the last step's weights to `weights`."""

    @abstractmethod
    def vector_margins(self, vectors: Floats) -> Floats:
        """Log-odds, or the like, at the class rate that `fit_vectors` saw."""

    def pretrain(self, texts: list[Words], progress: Progress) -> None:
        from mlcore.classifiers.training.embeddings import doc2vec

        documents, size = self._read(texts), len(self.vocabulary)
        output = doc2vec(documents, size, self.dimensions, NEGATIVES, self.seed, progress)
        counts = np.bincount(Packed.of(documents).ids, minlength=size).astype(float)
        self.weights = inference_weights(output.astype(float), counts, self.seed)

    def vectors(self, texts: list[Words]) -> Floats:
        chunks = (self.vocabulary.encode(texts[start : start + _CHUNK]) for start in range(0, len(texts), _CHUNK))
        return np.vstack([infer(documents, self.weights) for documents in chunks])

    def _learn(self, train: Fold, held: Fold, progress: Progress) -> None:
        self.pretrain(train.words, part(progress, 0, 0.5))
        # Inferred anew, since vectors learnt in training would differ in kind from those of the texts to be scored.
        vectors = self.vectors(train.words)
        self.fit_vectors(*oversample(vectors, train.positive, self.ratio, self.seed), part(progress, 0.6, 1))

    def _forward(self, documents: list[list[int]]) -> Floats:
        return self.vector_margins(infer(documents, self.weights))
