from random import Random

import numpy as np
import pytest

from mlcore import store
from mlcore.classifiers import create
from mlcore.learning.ranking import Labelled, Ranker, rank, similar
from mlcore.screening import load_screener

WORDS = "天气 地铁 咖啡 跑步 电影 周末 加班 旅行 小猫 火锅 早餐 下雨 夜市 快递 耳机 花园 海边 爬山 钢琴 相机".split()  # noqa: SIM905
CASE = "岚江大学教授被举报论文数据造假，校方已成立调查组"


def chatter(count, seed, phrase=""):
    rng = Random(seed)
    return ["".join(rng.sample(WORDS, 3)) + phrase + "".join(rng.sample(WORDS, 3)) for _ in range(count)]


ORDINARY = chatter(1500, 0)
NEW_KIND = "标本馆私换馆藏"


@pytest.fixture(scope="module")
def retrained():
    return create().fit(chatter(40, 1, NEW_KIND) + ORDINARY + [CASE], [1] * 40 + [-1] * 1501)


def test_positives_alone_teach_a_new_kind_and_nothing_is_forgotten(retrained):
    fresh = chatter(20, 2, NEW_KIND)
    assert not (load_screener().score(fresh) >= 0.5).any()
    assert retrained.predict([*fresh, CASE, "硕士学位论文被指大段抄袭 学校回应"]).all()
    assert retrained.score(chatter(200, 3)).max() < 0.05


def test_negatives_lower_their_like_and_leave_the_rest():
    unwanted = [f"{text[:4]}学院毕业设计被指抄袭" for text in chatter(30, 4)]
    wanted = [f"{text[:4]}医院医生论文数据造假被撤稿" for text in chatter(10, 5)]
    model = create().fit(wanted + unwanted + ORDINARY, [1] * 10 + [0] * 30 + [-1] * 1500)
    probes = ["某学院毕业设计被指抄袭", CASE]
    assert (load_screener().score(probes) >= 0.5).all()
    assert model.predict(probes).tolist() == [False, True]


def test_a_saved_correction_builds_on_whichever_starter_is_installed(retrained, tmp_path, monkeypatch):
    retrained.save(tmp_path / "office.npz")
    before = load_screener(tmp_path / "office.npz").score(ORDINARY[:5])
    assert before.tolist() == retrained.score(ORDINARY[:5]).tolist()
    header, arrays = store.load(store.shipped("screening.npz"))
    header["pooling"][0] += 1
    store.save(tmp_path / "screening.npz", header, arrays)
    monkeypatch.setenv("PORTAL_STARTER_DIR", str(tmp_path))
    assert (load_screener(tmp_path / "office.npz").score(ORDINARY[:5]) > 2 * before).all()


def test_from_scratch_needs_no_starter(tmp_path, monkeypatch):
    (tmp_path / "screening.npz").write_bytes(b"not a model")
    monkeypatch.setenv("PORTAL_STARTER_DIR", str(tmp_path))
    model = create(from_scratch=True).fit(
        chatter(20, 1, NEW_KIND) + ORDINARY, [1] * 20 + [-1] * 1500, groups=[1] * 1520
    )
    model.save(tmp_path / "office.npz")
    flags = load_screener(tmp_path / "office.npz").score([*chatter(20, 2, NEW_KIND), *chatter(100, 3), CASE]) >= 0.5
    assert flags[:20].mean() >= 0.8 and not flags[20:].any()


def test_the_queue_follows_the_labels_and_mixes_its_strategies():
    pool = ORDINARY + chatter(30, 6, NEW_KIND)
    labelled = [Labelled(text, True, 0.001) for text in chatter(5, 7, NEW_KIND)]
    picks = rank(pool, np.full(len(pool), 0.001), labelled, count=20)
    assert len({pick.position for pick in picks}) == 20
    assert {pick.strategy for pick in picks} == {"likely", "uncertain", "random"}
    planted = [pick.position >= 1500 for pick in picks if pick.strategy == "likely"]
    assert all(planted[:8]) and np.mean(planted) >= 0.75  # they are 2% of the pool
    assert picks == rank(pool, np.full(len(pool), 0.001), labelled, count=20)


def test_without_labels_the_models_scores_give_the_order():
    picks = rank(ORDINARY[:6], [0.01, 0.97, 0.5, 0.99, 0.8, 0.9], [], count=4)
    assert picks == [(3, "likely"), (1, "likely"), (5, "likely"), (2, "uncertain")]


def test_near_copies_and_skipped_places_are_not_offered():
    other = "期刊撤回某医院医生的三篇论文，原因是图片重复使用"
    pool = [f"{CASE}！", other, f"转：{other}", *ORDINARY[:50]]
    offered = {pick.position for pick in Ranker(pool).rank([Labelled(CASE, True)], count=100, skip=[5])}
    assert len(offered & {1, 2}) == 1 and not offered & {0, 5} and len(offered) > 40


def test_more_like_this():
    pool = [*ORDINARY[:50], "云泽学院讲师遭质疑实验图片篡改", "岚江大学回应教授论文数据造假", ""]
    assert [match.position for match in similar(CASE, pool, 2)] == [51, 50]
    assert similar(CASE, [CASE])[0].similarity == pytest.approx(1, abs=1e-4)


def test_empty_and_mismatched_input():
    assert rank([], [], [Labelled(CASE, True)]) == similar(CASE, []) == similar("", ORDINARY[:5]) == []
    assert len(rank(["", CASE], None, [Labelled("", False)])) == 2
    with pytest.raises(ValueError, match="each text"):
        rank([CASE], [0.1, 0.2], [])
