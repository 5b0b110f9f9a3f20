from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.utils import timezone

from monitoring.accounts.access import MANAGERS, Request, allow
from monitoring.events.models import Event
from monitoring.exports import posts as exported
from monitoring.exports import tables
from monitoring.posts.forms import SearchForm
from monitoring.posts.models import Post, PostQuerySet


def _download(posts: PostQuerySet, stem: str, extension: str) -> HttpResponseBase:
    posts = posts.filter(restricted=False)
    name = f"{stem}-{timezone.localdate()}.{extension}"
    if extension == "csv":
        return tables.csv_download(name, exported.COLUMNS, exported.table_rows(posts))
    if extension == "xlsx":
        return tables.xlsx_download(name, *exported.sheet(posts))
    return tables.download(name, exported.jsonl_bytes(posts), "application/jsonl")


@allow(MANAGERS)
def search_results(request: Request, extension: str) -> HttpResponseBase:
    return _download(SearchForm(request.GET).narrow(Post.objects.visible_to(request.user)), "posts", extension)


@allow(MANAGERS)
def event_posts(request: Request, pk: str, extension: str) -> HttpResponseBase:
    event = get_object_or_404(Event.objects.visible_to(request.user), pk=int(pk))
    return _download(event.posts().visible_to(request.user), f"event-{event.pk}", extension)
