"""Train the emotion model: `python -m mlcore.emotion.train --data DIR --output DIR`."""

import argparse
from collections import Counter
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from huggingface_hub import hf_hub_download
from numpy.typing import NDArray
from safetensors import safe_open
from scipy import sparse
from sklearn.preprocessing import normalize
from sklearn.svm import LinearSVC
from torch import Tensor
from torch.nn.functional import cross_entropy
from torch.optim.swa_utils import AveragedModel

from mlcore.classifiers.training import loop
from mlcore.emotion.model import FILE, EmotionModel
from mlcore.emotion.reading import BUCKETS, EMOTIONS, UNKNOWN, Alphabet, ngrams, read
from mlcore.emotion.torch_network import Hcrnn, Shape
from mlcore.screening.training.data import read_lines
from mlcore.store import Arrays
from mlcore.words.lexicon import Indices

BERT = "google-bert/bert-base-chinese"
WIDTH = 128
EPOCHS = 5
BATCH = 64
RATE = 2e-3
CHARACTER_DROPOUT = 0.1
AVERAGED_STEPS = 400
LINEAR_WEIGHT = 2.0
PRIOR_WEIGHT = 0.25  # macro-F1 counts the rare classes as much as the common ones, so lean towards them
_LONGEST = 140
_SMOOTHING = 10


class Posts(NamedTuple):
    texts: list[str]
    labels: Indices


def read_posts(path: Path) -> Posts:
    rows = read_lines(path)
    return Posts([row["text"] for row in rows], np.array([EMOTIONS.index(row["emotion"]) for row in rows]))


def openings(posts: Posts) -> Posts:
    """What the models read of each post, without repeats."""
    labels = {opening: label for text, label in zip(*posts, strict=True) if (opening := read(text)[0])}
    return Posts(list(labels), np.array(list(labels.values())))


def starting_embeddings(texts: Sequence[str]) -> tuple[Alphabet, Tensor]:
    """The main components of BERT's character embeddings. A character that BERT lacks starts as an unknown one."""
    tokens = Path(hf_hub_download(BERT, "vocab.txt")).read_text(encoding="utf-8").split("\n")
    rows = {token: row for row, token in enumerate(tokens)}
    with safe_open(hf_hub_download(BERT, "model.safetensors"), "np") as file:
        table = file.get_tensor("bert.embeddings.word_embeddings.weight")
    counts = Counter("".join(texts))
    characters = sorted(character for character, count in counts.items() if character in rows or count > 2)
    weights = np.array([counts[character] for character in characters]) ** 0.25
    vectors = table[[rows.get(character, rows["[UNK]"]) for character in characters]]
    vectors = normalize(vectors - np.average(vectors, 0, weights))
    vectors = vectors @ np.linalg.svd(vectors * weights[:, None], full_matrices=False)[2][:WIDTH].T
    vectors = np.insert(vectors / (2 * vectors.std()), UNKNOWN, 0, axis=0)
    return Alphabet("".join(characters)), torch.tensor(vectors, dtype=torch.float32)


def even_batches(documents: Sequence[Sequence[int]], rng: np.random.Generator) -> list[Indices]:
    """Shuffled batches whose texts all have one length, so that nothing needs padding or masking."""
    lengths = np.array([len(document) for document in documents])
    groups = [np.flatnonzero(lengths == length) for length in np.unique(lengths)]
    batches = [group[rows] for group in groups for rows in loop.shuffled_batches(len(group), BATCH, 1, rng)]
    return [batches[number] for number in rng.permutation(len(batches))]


def fit_network(posts: Posts, alphabet: Alphabet, embeddings: Tensor, shape: Shape, epochs: int = EPOCHS) -> Hcrnn:
    """Returns a running average of the weights, which is steadier and better than the last step's."""
    documents, labels = [alphabet.encode(text[:_LONGEST]) for text in posts.texts], torch.tensor(posts.labels)
    rng = np.random.default_rng(0)
    with loop.seeded(0):
        network = Hcrnn(embeddings, shape)
        average = AveragedModel(network, avg_fn=lambda old, new, n: old.lerp(new, max(1 / AVERAGED_STEPS, 4 / (n + 4))))

        def loss(rows: Indices) -> Tensor:
            ids = torch.tensor([documents[row] for row in rows])
            outputs = network(ids.masked_fill(torch.rand(ids.shape) < CHARACTER_DROPOUT, UNKNOWN))
            losses = [cross_entropy(logits, labels[rows], reduction="sum", label_smoothing=0.05) for logits in outputs]
            return torch.stack(losses).sum() / BATCH

        batches = [rows for _ in range(epochs) for rows in even_batches(documents, rng)]
        loop.train(network, batches, loss, lambda _: average.update_parameters(network), RATE)
    network.load_state_dict(average.module.state_dict())
    return network


def export(network: Hcrnn) -> Arrays:
    return {name: values for name, values in loop.export(network).items() if not name.startswith("branch_outputs")}


def fit_linear(posts: Posts) -> NDArray[np.float64]:
    """An SVM for each class, on n-grams scaled by how well each tells that class from the rest (as in NB-SVM)."""
    owners, buckets = ngrams(posts.texts)
    present = sparse.csr_array(
        (np.ones(len(owners)), (owners.astype("i4"), buckets.astype("i4"))), (len(posts.texts), BUCKETS)
    )
    totals, features = present.sum(0), normalize(present)
    weights = np.zeros((BUCKETS + 1, len(EMOTIONS)))
    for label in range(len(EMOTIONS)):
        inside = present[posts.labels == label].sum(0)
        share = inside.sum() / totals.sum()
        scale = abs(np.log((inside / share + _SMOOTHING) / ((totals - inside) / (1 - share) + _SMOOTHING))) * (
            totals > 1
        )
        svm = LinearSVC(dual=True, tol=0.02, random_state=0).fit(
            features @ sparse.diags_array(scale), posts.labels == label
        )
        weights[:, label] = np.append(svm.coef_[0] * scale, svm.intercept_)
    return weights


def train(posts: Posts, epochs: int = EPOCHS) -> EmotionModel:
    posts = openings(posts)
    alphabet, embeddings = starting_embeddings(posts.texts)
    linear = LINEAR_WEIGHT * fit_linear(posts)
    linear[-1] -= PRIOR_WEIGHT * np.log(np.bincount(posts.labels) / len(posts.labels))
    rounded = ((linear * 32).round() / 32).astype(np.float16)  # few distinct values, so the file is small
    return EmotionModel(alphabet, export(fit_network(posts, alphabet, embeddings, Shape(), epochs)), rounded)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, required=True, help="the folder that holds emo_smp2020/")
    parser.add_argument("--output", type=Path, required=True, help=f"the folder to write {FILE} to")
    options = parser.parse_args()
    train(read_posts(options.data / "emo_smp2020" / "train.jsonl.gz")).save(options.output / FILE)


if __name__ == "__main__":
    main()
