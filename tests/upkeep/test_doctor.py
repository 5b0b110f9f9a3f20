import pytest

from monitoring.events.models import Event
from monitoring.jobs.services import enqueue, run_here
from monitoring.posts import search
from monitoring.posts.models import Post
from monitoring.screening.models import ModelVersion
from monitoring.upkeep import doctor
from tests.fiction import POSTS, load

pytestmark = pytest.mark.django_db


def problems():
    return [problem for _name, found in doctor.examine() for problem in found]


def test_it_finds_each_inconsistency_and_rescreening_mends_what_it_can():
    load(POSTS)
    assert problems() == []
    lost = Post.objects.get(source_id="c1")
    search.remove([lost.pk], [lost.text])
    Post.objects.filter(source_id="c2").update(flagged=True, model_stamp=0)
    Event.objects.update(stale=True)
    ModelVersion.objects.create(file="gone.npz")
    lasting = ["The model file gone.npz is missing or damaged.", "Posts missing from the search index: 1"]
    assert set(problems()) == {
        *lasting,
        "Posts scored by another model: 1",
        "Posts with a wrong flag: 1",
        "Flagged posts in no event: 1",
        "Events not up to date: 2",
    }
    run_here(enqueue("rescreen"))
    assert problems() == lasting
