from mlcore import store
from mlcore.events.linear import Models, named
from mlcore.events.train import Row, fit, labelled_names

ROWS = [
    Row(named([cue, f"subject of {label} {case}"]), label, f"{label} {case}")
    for label, cue in (("plagiarism", "copied"), ("fabrication", "faked"), ("ethics", "unapproved"))
    for case in (1, 1, 2)
]


def test_only_what_cases_share_is_learnt_and_it_survives_saving(tmp_path):
    model = fit(ROWS, 20)
    assert sorted(model.ids) == sorted(named(["copied", "faked", "unapproved"]).ids)
    store.save(tmp_path / "kinds.npz", {}, Models(model, model, model).arrays())
    loaded = Models.from_arrays(store.load(tmp_path / "kinds.npz")[1])
    assert loaded.kind.chances(named(["faked", "never seen"]))["fabrication"] > 0.8


def test_the_longest_labelled_name_wins():
    row = {"text": "东岭大学王某某与王某", "persons": ["王某", "王某某"], "institutions": [{"text": "东岭大学"}]}
    assert [name[:3] for name in labelled_names(row)] == [(0, 4, "ORG"), (4, 7, "PER"), (8, 10, "PER")]
