"""The networks as torch trains them. Each classifier repeats the forward pass in NumPy for scoring."""

import numpy as np
import torch
from numpy.typing import NDArray
from torch import Tensor, nn
from torch.nn.utils.rnn import pad_sequence

from mlcore.classifiers.convolution import WIDTHS, windows
from mlcore.classifiers.tokens import PAD, Packed


def _embedding(vectors: NDArray[np.float32]) -> nn.Embedding:
    return nn.Embedding.from_pretrained(torch.tensor(vectors), freeze=False, padding_idx=PAD)


class VectorCNN(nn.Module):
    """The research-integrity paper's TextCNN, which slides over the numbers of one Doc2vec vector."""

    def __init__(self, kernels: int = 64) -> None:
        super().__init__()
        self.kernels = nn.ModuleList(nn.Linear(width, kernels) for width in WIDTHS)
        self.dropout = nn.Dropout(0.5)
        self.output = nn.Linear(kernels * len(WIDTHS), 1)

    def forward(self, vectors: Tensor) -> Tensor:
        layers = zip(WIDTHS, self.kernels, strict=True)
        pooled = [layer(vectors.unfold(1, width, 1)).max(dim=1).values for width, layer in layers]
        return self.output(self.dropout(torch.cat(pooled, dim=1).relu()))[:, 0]


class TokenCNN(nn.Module):
    """Kim's non-static TextCNN."""

    def __init__(self, vectors: NDArray[np.float32], kernels: int = 100) -> None:
        super().__init__()
        self.embedding = _embedding(vectors)
        self.kernels = nn.ModuleList(nn.Linear(width * vectors.shape[1], kernels) for width in WIDTHS)
        self.dropout = nn.Dropout(0.5)
        self.output = nn.Linear(kernels * len(WIDTHS), 1)

    def forward(self, documents: list[list[int]]) -> Tensor:
        packed = windows(documents)
        inputs = self.embedding(torch.from_numpy(packed.ids))
        layers = zip(WIDTHS, self.kernels, strict=True)
        maps = torch.cat([layer(inputs[:, :width].flatten(1)) for width, layer in layers], dim=1)
        pooled = torch.segment_reduce(maps, "max", lengths=torch.from_numpy(packed.lengths))
        return self.output(self.dropout(pooled.relu()))[:, 0]


class TopicVAE(nn.Module):
    """A variational autoencoder over bags of words. The mean of its latent Gaussian is a text's topic vector."""

    # At full weight, a ten-word text cannot pay for any information in the latent, and all vectors collapse to zero.
    DIVERGENCE_WEIGHT = 0.3

    def __init__(self, words: int, topics: int, hidden: int = 128) -> None:
        super().__init__()
        self.bag = nn.EmbeddingBag(words, hidden, mode="sum")
        nn.init.normal_(self.bag.weight, std=0.05)
        self.mean = nn.Linear(hidden, topics)
        self.log_variance = nn.Linear(hidden, topics)
        self.decoder = nn.Linear(topics, words)

    def encode(self, bags: Packed) -> tuple[Tensor, Tensor]:
        hidden = self.bag(torch.from_numpy(bags.ids), torch.from_numpy(bags.starts)).tanh()
        return self.mean(hidden), self.log_variance(hidden)

    def forward(self, bags: Packed) -> Tensor:
        """The loss for each text: the words' surprise under a sampled topic vector, and the divergence."""
        mean, log_variance = self.encode(bags)
        sample = mean + torch.randn_like(mean) * (log_variance / 2).exp()
        surprise = -self.decoder(sample).log_softmax(dim=1)[bags.owners, bags.ids].sum()
        return (surprise + self.DIVERGENCE_WEIGHT * divergence(mean, log_variance)) / len(mean)


def divergence(mean: Tensor, log_variance: Tensor) -> Tensor:
    """Kullback-Leibler divergence of these Gaussians from the standard one, summed."""
    return (mean**2 + log_variance.exp() - 1 - log_variance).sum() / 2


class BiLSTM(nn.Module):
    """Reads each word's vector joined to the text's topic vector, which may be of length 0."""

    def __init__(self, vectors: NDArray[np.float32], topics: int, hidden: int = 48) -> None:
        super().__init__()
        self.embedding = _embedding(vectors)
        self.ahead = nn.LSTM(vectors.shape[1] + topics, hidden)
        self.back = nn.LSTM(vectors.shape[1] + topics, hidden)
        self.dropout = nn.Dropout(0.2)
        self.output = nn.Linear(2 * hidden, 1)

    def forward(self, documents: list[list[int]], topics: Tensor) -> Tensor:
        # Texts of like length are padded together. A packed sequence would need no padding, but on a CPU its
        # gradient takes time quadratic in the length.
        sizes = np.array([len(document).bit_length() // 2 for document in documents])
        states = torch.zeros(len(documents), self.output.in_features)
        for size in np.unique(sizes):
            rows = np.flatnonzero(sizes == size).tolist()
            ahead = self._last_state(self.ahead, [documents[row] for row in rows], topics[rows])
            back = self._last_state(self.back, [documents[row][::-1] for row in rows], topics[rows])
            states[rows] = torch.cat([ahead, back], dim=1)
        return self.output(self.dropout(states))[:, 0]

    def _last_state(self, lstm: nn.LSTM, documents: list[list[int]], topics: Tensor) -> Tensor:
        words = self.embedding(pad_sequence([torch.tensor(document) for document in documents]))
        states, _ = lstm(self.dropout(torch.cat([words, topics.expand(len(words), -1, -1)], dim=2)))
        return states[[len(document) - 1 for document in documents], torch.arange(len(documents))]
