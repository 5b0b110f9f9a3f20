"""The paper's three baselines on the same Doc2vec vectors."""

from typing import Any

import numpy as np

from mlcore.classifiers.doc2vec import Doc2vecClassifier, Labels
from mlcore.classifiers.exact import Floats, linear, snap_all
from mlcore.progress import Progress


class _Linear(Doc2vecClassifier):
    def _keep(self, model: Any) -> None:
        self.weights |= snap_all({"output.weight": model.coef_, "output.bias": model.intercept_})

    def vector_margins(self, vectors: Floats) -> Floats:
        return linear(vectors, self.weights, "output")[:, 0]


class Doc2vecLogistic(_Linear):
    method = "doc2vec-logistic"

    def fit_vectors(self, vectors: Floats, positive: Labels, progress: Progress) -> None:
        from sklearn.linear_model import LogisticRegression

        self._keep(LogisticRegression(max_iter=1000).fit(vectors, positive))


class Doc2vecSVM(_Linear):
    method = "doc2vec-svm"

    def fit_vectors(self, vectors: Floats, positive: Labels, progress: Progress) -> None:
        from sklearn.svm import LinearSVC

        self._keep(LinearSVC(dual=False).fit(vectors, positive))


class Doc2vecBayes(Doc2vecClassifier):
    method = "doc2vec-bayes"

    def fit_vectors(self, vectors: Floats, positive: Labels, progress: Progress) -> None:
        from sklearn.naive_bayes import GaussianNB

        model = GaussianNB().fit(vectors, positive)
        # Floored, because positives that are all alike in one dimension would make it outweigh every other.
        variance = np.maximum(model.var_, vectors.var(axis=0) / 100 + 1e-9)
        self.weights |= {"bayes.mean": model.theta_, "bayes.variance": variance, "bayes.prior": model.class_prior_}

    def vector_margins(self, vectors: Floats) -> Floats:
        mean, variance = self.weights["bayes.mean"], self.weights["bayes.variance"]
        surprise = ((vectors[:, None] - mean) ** 2 / variance + np.log(variance)).sum(axis=2) / 2
        joint = np.log(self.weights["bayes.prior"]) - surprise
        return joint[:, 1] - joint[:, 0]
