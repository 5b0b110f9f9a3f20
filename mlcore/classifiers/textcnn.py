"""Kim's TextCNN over word vectors."""

from collections.abc import Callable
from typing import TYPE_CHECKING

import numpy as np

from mlcore.classifiers.base import NEGATIVE, POSITIVE, UNLABELLED
from mlcore.classifiers.convolution import token_cnn
from mlcore.classifiers.exact import Floats
from mlcore.classifiers.holdback import Fold
from mlcore.classifiers.margin import WordClassifier
from mlcore.progress import Progress, part

if TYPE_CHECKING:
    from torch import Tensor

Loss = Callable[["Tensor", "Tensor"], "Tensor"]


class TokenTextCNN(WordClassifier):
    """Unlabelled texts count as negative."""

    method = "textcnn"

    epochs: int

    def _loss(self, train: Fold, held: Fold) -> Loss:
        from mlcore.classifiers.training.loop import balanced_loss

        return balanced_loss

    def _learn(self, train: Fold, held: Fold, progress: Progress) -> None:
        import torch

        from mlcore.classifiers.training import embeddings, loop, networks

        documents = self._read(train.words)
        vectors = embeddings.cbow(documents, len(self.vocabulary), self.seed, part(progress, 0, 0.25))
        by_label = {label: train.rows(label) for label in (POSITIVE, NEGATIVE, UNLABELLED)}
        batches = loop.mixed_batches(by_label, self.epochs, np.random.default_rng(self.seed))
        loss, y = self._loss(train, held), torch.tensor(train.y)
        with loop.seeded(self.seed):
            network = networks.TokenCNN(vectors)
            loop.train(
                network,
                batches,
                lambda rows: loss(network([documents[row] for row in rows]), y[rows]),
                part(progress, 0.25, 1),
            )
        self.weights = loop.export(network)

    def _forward(self, documents: list[list[int]]) -> Floats:
        return token_cnn(documents, self.weights)
