"""The paper's classifier: a TextCNN over the Doc2vec vector."""

import numpy as np

from mlcore.classifiers.convolution import vector_cnn
from mlcore.classifiers.doc2vec import Doc2vecClassifier, Labels
from mlcore.classifiers.exact import Floats
from mlcore.progress import Progress

_BATCH = 64
_MIN_STEPS = 500


class Doc2vecTextCNN(Doc2vecClassifier):
    method = "doc2vec-textcnn"

    epochs: int

    def fit_vectors(self, vectors: Floats, positive: Labels, progress: Progress) -> None:
        import torch
        from torch.nn.functional import binary_cross_entropy_with_logits as loss

        from mlcore.classifiers.training import loop, networks

        inputs, targets = torch.tensor(vectors, dtype=torch.float32), torch.tensor(positive, dtype=torch.float32)
        epochs = max(self.epochs, _MIN_STEPS * _BATCH // max(len(vectors), _BATCH))  # a small set needs more passes
        batches = loop.shuffled_batches(len(vectors), _BATCH, epochs, np.random.default_rng(self.seed))
        with loop.seeded(self.seed):
            network = networks.VectorCNN()
            loop.train(network, batches, lambda rows: loss(network(inputs[rows]), targets[rows]), progress)
        self.weights |= loop.export(network)

    def vector_margins(self, vectors: Floats) -> Floats:
        return vector_cnn(vectors, self.weights)
