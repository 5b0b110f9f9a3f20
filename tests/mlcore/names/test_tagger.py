import random
import subprocess
import sys
from itertools import pairwise
from pathlib import Path

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

from mlcore.names import shipped_institutions
from mlcore.names.lexicon import CLASSES, Lexicon
from mlcore.names.tagger import Tagger, read, shipped_tagger
from mlcore.names.tags import TAGS, TYPES, Found, decode, encode
from mlcore.names.training.corpora import Sample
from mlcore.names.training.swaps import Swapper
from mlcore.text import Span, batch, code_points

seeded = settings(derandomize=True, deadline=None, max_examples=60)
WORDS = {"东北": ("ns", 9000), "大雪": ("n", 900), "北大": ("j", 2000), "周明远": ("nr", 3), "莫兰德": ("nrt", 3)}


def all_taggings(length, start=0):
    if start == length:
        yield []
        return
    yield from all_taggings(length, start + 1)
    for end in range(start + 1, length + 1):
        for rest in all_taggings(length, end):
            yield from ([Found(start, end, kind), *rest] for kind in TYPES)


@seeded
@given(st.integers(0, 4), st.integers(0, 2**16))
def test_decoding_finds_the_best_valid_tagging(length, seed):
    scores = np.random.default_rng(seed).uniform(-1.9, 1.9, (length + 1, TAGS)).astype(np.float32)
    best = max(all_taggings(length), key=lambda spans: scores[np.arange(length), encode(length, spans)].sum())
    assert decode(scores, np.array([0, length + 1])) == [best]


def test_the_lexicon_marks_where_words_lie():
    lexicon = Lexicon.build(WORDS)
    person = CLASSES.index("nr") * 9 + 3
    rows, columns = np.nonzero(lexicon.features(code_points("请周明远来")))
    assert (rows.tolist(), columns.tolist()) == ([1, 2, 3], [person, person + 1, person + 2])
    assert lexicon.stands_alone("去北大了", Span(1, 3))
    assert not lexicon.stands_alone("东北大雪", Span(1, 3))


def test_scores_are_the_same_bit_for_bit_in_any_batch():
    tagger = shipped_tagger()
    text = "东岭大学教授周明远回应了林晓舟的质疑。" * 4

    def scores(texts):
        return tagger.scores(read(texts, batch(texts), tagger._table, tagger.lexicon))

    for before in (0, 7, 990):  # The last puts a window's edge inside the text.
        among = scores(["王" * before, text, "医院"])
        assert np.array_equal(among[before + 1 :][: len(text)], scores([text])[:-1])


def test_finding_names_loads_no_heavy_library():
    code = (
        "import sys; from mlcore.names import *; find_names(['周明远'], Directory([]));"
        "sys.exit(bool({'torch', 'jieba', 'scipy', 'sklearn'} & set(sys.modules)))"
    )
    assert subprocess.run([sys.executable, "-c", code], cwd=Path(__file__).parents[3], check=False).returncode == 0


def test_a_trained_tagger_learns_names_from_their_context(tmp_path):
    import torch

    from mlcore.names.training import student

    torch.manual_seed(0)
    sample = Sample("据悉周明远已离开东岭大学。", [Found(2, 5, "PER"), Found(8, 12, "ORG")])
    swapper = Swapper([sample], WORDS, shipped_institutions(), random.Random(0))
    swapped = swapper.swap(sample, 1.0, in_domain=True)
    edges = [0, *(edge for span in swapped.spans for edge in span[:2]), None]
    assert [swapped.text[start:end].strip() for start, end in pairwise(edges)][::2] == ["据悉", "已离开", "。"]

    batches = student.syllabus([sample] * 160, [], [], swapper, rounds=40)
    embeddings = {character: torch.randn(8) for character in ["", *sample.text]}
    student.fit(batches, embeddings, Lexicon.build(WORDS), tmp_path / "names.npz")
    assert Tagger(tmp_path / "names.npz").tag(["据悉林晓舟已离开西川大学。"]) == [sample.spans]
