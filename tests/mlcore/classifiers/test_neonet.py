import math
from itertools import combinations

import pytest

from mlcore.classifiers import BadSetting, create, load, word_graph
from tests.mlcore.classifiers.planted import training_set

# Two cliques of four, joined by a word with only two edges.
BARBELL = dict.fromkeys([*combinations("abcd", 2), ("d", "m"), ("m", "w"), *combinations("wxyz", 2)], 1.0)


def trained(**settings):
    texts = [f"论文，造假，{'。' * n}" for n in range(10)] + [f"天气，降温，{n}" for n in range(20)]
    return create("neonet", **settings).fit(texts, [1] * 10 + [-1] * 20)


def test_bigrams_are_ranked_by_summed_tf_idf():
    ab, cd = ("a", "b"), ("c", "d")
    rare = math.log(3 / 2) + 1  # a bigram in both texts has an IDF of 1
    length = math.hypot(1, rare)
    assert word_graph.top_bigrams([[ab, cd], [ab]], 5) == pytest.approx({ab: 1 + 1 / length, cd: rare / length})
    assert list(word_graph.top_bigrams([[ab, cd], [ab]], 1)) == [ab]


def test_support_counts_bigrams_that_touch_the_graph_and_confidence_is_their_share():
    support, confidence = trained().measure(["天气，的，论文，降温，暴雨，台风", "the 论文 of 造假", "论文"])
    assert (support.tolist(), confidence.tolist()) == ([2, 1, 0], [0.5, 1, 0])


@pytest.mark.parametrize("rule", ["support", "confidence"])
def test_a_text_must_reach_both_minimums(rule):
    model = trained(rule=rule, min_support=2, min_confidence=0.5)
    texts = ["天气，论文，降温，暴雨，台风", "论文，造假", "天气，论文，降温，暴雨，台风，高温"]
    assert model.predict(texts).tolist() == [True, False, False]


def test_classifying_leaves_the_graph_alone_and_growing_extends_it(tmp_path):
    model = trained()
    assert model.predict(["论文，抄袭", "抄袭，撤稿"]).tolist() == [True, False]
    assert model.words == {"论文", "造假"}
    model.save(tmp_path / "model.npz")
    grown = load(tmp_path / "model.npz").grow(["抄袭，撤稿"])
    assert grown.predict(["论文，造假", "抄袭，撤稿"]).all()
    assert [set(grown.subtopics[number]) for number in grown.subtopics_of("撤稿，抄袭，论文")] == [
        {"抄袭", "撤稿"},
        {"论文", "造假"},
    ]


def test_pruning_by_degree_cuts_the_bridge_and_by_other_centralities_keeps_it():
    assert word_graph.pruned(BARBELL, 0.12, "degree") == {pair: 1 for pair in BARBELL if "m" not in pair}
    for centrality in ("betweenness", "closeness"):
        assert word_graph.pruned(BARBELL, 0.12, centrality) == {pair: 1 for pair in BARBELL if "z" not in pair}
    with pytest.raises(BadSetting):
        trained().prune_words(0.5, "fame")


def test_girvan_newman_splits_at_the_bridge():
    groups = word_graph.subtopics(BARBELL | {("p", "q"): 1.0})
    assert sorted("".join(sorted(set(group) - {"m"})) for group in groups) == ["abcd", "pq", "wxyz"]


def test_words_outside_the_core_join_the_nearest_subtopic(monkeypatch):
    monkeypatch.setattr(word_graph, "CORE_WORDS", 8)
    groups = word_graph.subtopics(BARBELL | {("a", "e"): 1.0, ("p", "q"): 1.0})
    assert sorted("".join(sorted(set(group) - {"m"})) for group in groups) == ["abcde", "pq", "wxyz"]


def test_the_drawing_holds_the_best_connected_words():
    model = create("neonet").fit(*training_set())
    graph = model.word_graph(max_words=5)
    assert len(graph.nodes) == 5
    assert {word for edge in graph.edges for word in edge[:2]} == {node.word for node in graph.nodes}
    assert all(node.word in model.subtopics[node.subtopic] for node in graph.nodes)
    assert max(max(abs(node.x), abs(node.y)) for node in graph.nodes) == pytest.approx(1)


def test_positives_with_no_bigram_give_a_model_that_flags_nothing():
    model = create("neonet").fit([str(n) for n in range(100, 140)], [1] * 10 + [-1] * 30)
    assert not model.predict(["100", "论文，造假"]).any()
    assert model.word_graph() == ([], [])
