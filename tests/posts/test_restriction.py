from monitoring.imports import removal
from monitoring.imports.models import Import
from monitoring.posts.models import Post
from monitoring.posts.restriction import restrict
from tests.events.helpers import event_of
from tests.fiction import CASE, load


def restricted():
    return set(Post.objects.filter(restricted=True).values_list("source_id", flat=True))


def test_a_copy_that_arrives_later_is_restricted_until_that_is_lifted(manager):
    load(CASE[:2])
    restrict(post := Post.objects.get(source_id="a1"), manager, True)
    load([CASE[2], CASE[0] | {"id": "copy"}])
    assert restricted() == {"a1", "copy"}
    assert "学生实名举报" not in str(event_of("a2").card)
    restrict(post, manager, False)
    load([CASE[0] | {"id": "another"}])
    assert restricted() == set()


def test_undoing_and_importing_again_lifts_no_restriction(manager):
    origin = load(CASE)
    restrict(Post.objects.get(source_id="a1"), manager, True)
    removal.remove(origin, Import.State.UNDONE)
    load(CASE)
    assert restricted() == {"a1"}
