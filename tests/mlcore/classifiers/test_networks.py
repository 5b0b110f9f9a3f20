"""The networks' parts against values worked out by hand, and their NumPy forward passes against torch's."""

import math

import numpy as np
import pytest
import torch

from mlcore.classifiers import convolution, exact, recurrent
from mlcore.classifiers.training import loop, networks

DOCUMENTS = [[2, 3, 4, 5, 6, 7, 2], [1], [7, 2], [3, 3, 8]]
VECTORS = np.random.default_rng(0).normal(size=(9, 6)).astype(np.float32) * (np.arange(9) > 0)[:, None]


@pytest.fixture(autouse=True)
def seeded():
    with loop.seeded(0), torch.no_grad():
        yield


def test_snapped_products_do_not_depend_on_the_order_of_their_terms():
    a, b = exact.snap(np.random.default_rng(0).normal(size=(2, 500)))
    assert a @ b == a[::-1] @ b[::-1] == math.fsum(a * b)


def test_windows_never_cross_into_another_text():
    packed = convolution.windows([[5], [6, 7]])
    assert packed.lengths.tolist() == [3, 4]
    assert packed.ids[2:5].tolist() == [[5, 0, 0, 0, 0], [0, 0, 6, 7, 0], [0, 6, 7, 0, 0]]


def test_vector_cnn_by_hand():
    weights = {"output.weight": np.array([[1.0, 10, 100]]), "output.bias": np.array([0.5])}
    for number, kernel in enumerate(([1.0, 1, 1], [1.0, 0, 0, -1], [-1.0] * 5)):
        weights |= {f"kernels.{number}.weight": np.array([kernel]), f"kernels.{number}.bias": np.zeros(1)}
    # The best windows give 3 + 1 + 2, 3 - 0, and -7, which ReLU cuts to 0.
    assert convolution.vector_cnn(np.array([[3.0, 1, 2, 0, 1]]), weights) == [6 + 30 + 0.5]


def test_vector_cnn_has_the_papers_shape_and_matches_torch():
    network = networks.VectorCNN().eval()
    assert [tuple(layer.weight.shape) for layer in network.kernels] == [(64, 3), (64, 4), (64, 5)]
    expected = network(torch.tensor(VECTORS)).numpy()
    assert convolution.vector_cnn(VECTORS, loop.export(network)) == pytest.approx(expected, abs=1e-3)


def test_token_cnn_matches_torch():
    network = networks.TokenCNN(VECTORS).eval()
    assert convolution.token_cnn(DOCUMENTS, loop.export(network)) == pytest.approx(network(DOCUMENTS).numpy(), abs=1e-3)


@pytest.mark.parametrize("topics", [0, 3])
def test_bilstm_and_topics_match_torch(topics):
    vae, network = networks.TopicVAE(7, 3).eval(), networks.BiLSTM(VECTORS, topics).eval()
    expected = network(DOCUMENTS, vae.encode(recurrent.bags(DOCUMENTS, 7))[0][:, :topics]).numpy()
    weights = loop.export(network) | (loop.export(vae) if topics else {})
    assert recurrent.bilstm(DOCUMENTS, weights) == pytest.approx(expected, abs=2e-4)


def test_divergence_by_hand():
    # N(1, 1) is 1/2 from the standard Gaussian, and N(0, 4) is (4 - 1 - ln 4) / 2.
    found = networks.divergence(torch.tensor([1.0, 0]), torch.tensor([0, math.log(4)]))
    assert float(found) == pytest.approx(0.5 + (3 - math.log(4)) / 2)


@pytest.mark.parametrize(
    ("chances", "y", "expected"),
    [
        ([0.8, 0.5, 0.3], [1, -1, -1], (0.2 + (0.4 - 0.2) / 0.75) / 2),
        ([0.8, 0.5, 0.6], [1, -1, 0], (0.2 + ((0.5 - 0.2) / 0.75 + 0.6) / 2) / 2),
        ([0.8, 0.05], [1, -1], (0.2 - 0.05) / 0.75 / 2),  # below zero, so its sign is turned
    ],
)
def test_nnpu_loss_by_hand(chances, y, expected):
    assert float(loop.nnpu_loss(torch.tensor(chances).logit(), torch.tensor(y), 0.25)) == pytest.approx(expected)


def test_balanced_loss_weighs_one_positive_as_much_as_all_others():
    found = loop.balanced_loss(torch.tensor([0.5, 0.75, 0.75]).logit(), torch.tensor([1, 0, -1]))
    assert float(found) == pytest.approx((math.log(2) + math.log(4)) / 2)


def test_every_batch_holds_every_label():
    rows = {1: np.arange(3), 0: np.arange(3, 5), -1: np.arange(5, 5605)}
    batches = loop.mixed_batches(rows, 1, np.random.default_rng(0))
    assert all(set(range(5)) <= set(batch) for batch in batches)
    assert (len(batches), len(np.unique(batches))) == (50, 5605)
