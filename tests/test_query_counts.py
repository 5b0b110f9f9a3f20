"""No page asks the database more often because it shows more rows."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from annotation.models import Label
from benchmarks import corpus, load
from monitoring.accounts import tokens
from monitoring.accounts.models import Role, User
from monitoring.events import decisions
from monitoring.events.models import Event
from monitoring.jobs.services import enqueue
from monitoring.posts.models import Post
from tests import fiction


def grow(cases, first, last):
    for number in range(first, last):
        fiction.load([post for post in cases if post["id"].startswith(f"case{number}-")])
        user = User.objects.create(username=f"officer{number}", role=Role.MANAGER)
        enqueue("rescreen", user=user)
        decisions.add_note(Event.objects.earliest("pk"), user, "已阅")
        Label.objects.create(post=Post.objects.latest("pk"), user=user, value="relevant")


def test_query_counts_do_not_grow_with_rows(admin, client_of, monkeypatch):
    monkeypatch.setattr(corpus, "VIRAL_POSTS", 3)
    cases = [post | {"published_at": str(post["published_at"])} for post in corpus.invented_cases(12)]
    client, token = client_of(admin), {"Authorization": f"Token {tokens.issue(admin, 'test')}"}
    grow(cases, 0, 3)
    paths = [path for path in load.paths() if not path.startswith("/posts/?q=")] + ["/posts/?q=论文"]

    def count(path):
        with CaptureQueriesContext(connection) as queries:
            assert client.get(path, headers=token).status_code == 200, path
        return len(queries)

    few = {path: count(path) for path in paths}
    grow(cases, 3, 12)
    # A list that was empty needs a few more queries once it has rows, but never one for each.
    assert {path: (few[path], many) for path in paths if (many := count(path)) > few[path] + 5} == {}
