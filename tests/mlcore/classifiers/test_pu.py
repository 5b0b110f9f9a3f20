import numpy as np

from mlcore.classifiers import create, recurrent
from mlcore.classifiers.bagging import draw_bag
from mlcore.classifiers.holdback import Fold
from mlcore.classifiers.tokens import cut
from mlcore.classifiers.topic_pu import positive_features, reliable_negatives, step_sizes
from tests.mlcore.classifiers.planted import NEGATIVES, POSITIVES, training_set

SEEDS = [["fraud", "news"], ["fraud", "paper"]]
POOL = [["news", "rain"], ["news", "paper"], ["news", "goal"], ["fraud", "paper"], ["news", "fraud"]]


def test_idnf_features_are_commoner_in_positives_and_not_rare_there():
    # Shares in the seeds and in the pool: fraud 1 and 0.4, paper 0.5 and 0.4, news 0.5 and 0.8.
    assert positive_features(SEEDS, POOL, 0.2) == {"fraud", "paper"}
    assert positive_features(SEEDS, POOL, 0.5) == {"fraud"}


def test_reliable_negatives_hold_no_positive_feature():
    assert sorted(reliable_negatives(SEEDS, POOL, np.random.default_rng(0))) == [0, 2]


def test_steps_follow_the_prior():
    assert step_sizes(50_000, 1 / 2000, 5) == (5, 9995)
    assert step_sizes(1000, 1 / 2000, 5) == (0, 199)


def test_rounds_label_at_the_priors_rate_and_the_best_one_is_kept(monkeypatch):
    model, versions = create("no-topic-pu", rounds=2, prior=0.25), []

    def judge(held, scores):
        versions.append(model.weights)
        return [0.2, 0.9, 0.5][len(versions) - 1]

    monkeypatch.setattr(Fold, "average_precision", judge)
    model.fit(*training_set(unlabelled=100))
    # 24 positives and 80 unlabelled texts train. I-DNF takes 24; of the other 56, a round takes 7 and 21.
    assert model.history == [(24, 24, 0.2), (31, 45, 0.9), (38, 66, 0.5)]
    assert model.weights is versions[1]


def test_topic_vectors_put_texts_of_one_theme_together():
    model = create("topic-pu", topics=8, rounds=1).fit(*training_set())
    topics = recurrent.topic_vectors(model.vocabulary.encode(map(cut, POSITIVES + NEGATIVES)), model.weights)
    distance = np.linalg.norm(topics - topics[:20].mean(axis=0), axis=1)
    assert distance[:20].mean() < distance[20:].mean() / 2


def test_a_bag_holds_every_positive_and_a_draw_of_each_other_label():
    y = np.array([1] * 2 + [0] * 3 + [-1] * 100)
    rows = draw_bag(Fold([""] * len(y), y, np.ones(len(y))), np.random.default_rng(0))
    assert y[rows].tolist() == [1] * 2 + [0] * 3 + [-1] * 20
    assert rows[:2].tolist() == [0, 1]
