from django.utils import timezone

from annotation.labelling import labels
from annotation.models import Value
from monitoring.cases.models import Evidence
from monitoring.jobs.models import Job
from monitoring.posts.models import Post
from monitoring.retention import jobs, services
from tests.cases.steps import opened
from tests.fiction import POSTS, load, run_jobs


def test_nothing_is_removed_by_default(db):
    load(POSTS)
    jobs.start_when_due()
    assert (services.remove_expired(), Job.objects.filter(kind="retention").count()) == (0, 0)


def test_once_confirmed_it_removes_only_old_posts_that_nothing_needs(client_of, admin):
    recent = {"id": "new", "text": "今天食堂的面不错", "published_at": str(timezone.localdate())}
    load([*POSTS, recent, {"id": "undated", "text": "周末去爬山"}])
    client, labelled, frozen = client_of(admin), *Post.objects.filter(source_id__in=["c1", "c2"])
    labels.label(labelled, Value.IRRELEVANT, admin)
    Evidence.objects.create(case=opened(admin), post=frozen, fingerprint=1, user=admin)
    assert client.post("/retention/", {"days": 90}).context["doomed"] == 1
    assert not services.days()
    client.post("/retention/", {"days": 90, "confirmed": 90})
    jobs.start_when_due()
    run_jobs()
    assert Job.objects.get(kind="retention").result["removed"] == 1
    assert Post.objects.count() == len(POSTS) + 1
    assert not Post.objects.filter(source_id="c3").exists()
    assert "removed 1" in client.get("/retention/").text
