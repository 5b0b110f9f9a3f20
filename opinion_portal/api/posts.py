"""Push, search and analyse posts."""

from collections.abc import Sequence
from typing import Any

from drf_spectacular.utils import extend_schema, inline_serializer
from rest_framework import exceptions, serializers
from rest_framework.request import Request
from rest_framework.response import Response

from monitoring.accounts.access import EVERYONE, MANAGERS
from monitoring.core.database import among
from monitoring.events.choices import Emotion, Kind
from monitoring.events.models import Event
from monitoring.exports.posts import records_by_pk
from monitoring.imports.models import Import
from monitoring.imports.services import import_records
from monitoring.posts.forms import SearchForm
from monitoring.posts.models import Post, PostQuerySet
from monitoring.reading import MAX_TEXT_LENGTH, Batch
from monitoring.screening.analysis import FIELDS, analyse
from opinion_portal.api.endpoint import Endpoint
from opinion_portal.api.paging import NewestFirst
from opinion_portal.api.policy import id_field

MAX_POSTS = 20_000
MAX_ANALYSED_CHARACTERS = 1_000_000
FOR_ANNOTATORS = ("id", "text", "published_at", "time_precision", "source", "url", "fingerprint")


def _text(**options: Any) -> serializers.CharField:
    return serializers.CharField(allow_null=True, required=False, **options)


def _count() -> serializers.IntegerField:
    return serializers.IntegerField(allow_null=True, required=False)


class Common(serializers.Serializer):
    id = _text(help_text="The source's own id.")
    published_at = _text(help_text="ISO 8601. A time with no zone is Beijing time.")
    source = _text()  # type: ignore[assignment]
    url = _text()


class Judged(Common):
    text = serializers.CharField(required=False)
    fingerprint = _text()
    score = serializers.FloatField(required=False)
    flagged = serializers.BooleanField(required=False)
    kind = serializers.ChoiceField(Kind.choices, allow_null=True, required=False)
    persons = serializers.ListField(child=serializers.CharField(), required=False)
    institutions = inline_serializer("Institution", {"text": _text(), "name": _text()}, many=True, required=False)
    keywords = serializers.ListField(child=serializers.CharField(), required=False)
    emotion = serializers.ChoiceField(Emotion.choices, allow_null=True, required=False)


class StoredPost(Judged):
    number = serializers.IntegerField(help_text="The portal's own number for the post.")
    time_precision = _text(help_text="`day` or `second`.")
    author_hash = _text()
    reposts, comments, likes = _count(), _count(), _count()
    event = _text()


class AnalysedPost(Judged):
    entities = inline_serializer(
        "Entity", {"start": _count(), "end": _count(), "type": _text()}, many=True, required=False
    )
    words = serializers.ListField(child=serializers.CharField(), required=False)


class NewPost(Common):
    """Other field names that an import understands work too."""

    text = serializers.CharField()
    author = _text(help_text="Stored only as a keyed hash.")
    reposts, comments, likes = _count(), _count(), _count()


class Pushed(serializers.Serializer):
    read, imported, duplicates, rejected, flagged = (serializers.IntegerField() for _ in range(5))
    rejections = inline_serializer("Rejection", {"line": _count(), "reason": _text()}, many=True)


class PostFilter(serializers.Serializer):
    q = serializers.CharField(required=False, allow_blank=True, help_text="Substrings, separated by spaces.")
    flagged = serializers.BooleanField(required=False)
    event = id_field(required=False)
    start = serializers.DateField(required=False)
    end = serializers.DateField(required=False)


class Texts(serializers.Serializer):
    texts = serializers.ListField(
        child=serializers.CharField(max_length=MAX_TEXT_LENGTH, allow_blank=True, trim_whitespace=False),
        max_length=MAX_POSTS,
    )
    only = serializers.ListField(child=serializers.ChoiceField(FIELDS), default=list, max_length=len(FIELDS))

    def validate_texts(self, texts: list[str]) -> list[str]:
        if sum(map(len, texts)) > MAX_ANALYSED_CHARACTERS:
            raise exceptions.ValidationError(f"Send at most {MAX_ANALYSED_CHARACTERS:,} characters at a time.")
        return texts


class Posts(Endpoint):
    serializer_class = StoredPost
    queryset = Post.objects.none()

    @property
    def roles(self) -> Any:  # type: ignore[override]
        return MANAGERS if self.action == "create" else EVERYONE

    def get_queryset(self) -> PostQuerySet:
        return Post.objects.visible_to(self.user).only("pk")

    def _records(self, posts: Sequence[Post]) -> list[dict[str, Any]]:
        found = records_by_pk(Post.objects.filter(pk__in=among(post.pk for post in posts)).order_by("-pk"))
        if not self.user.is_manager:
            found = {pk: {name: record[name] for name in FOR_ANNOTATORS} for pk, record in found.items()}
        return [{"number": pk, **record} for pk, record in found.items()]

    @extend_schema(parameters=[PostFilter])
    def list(self, request: Request) -> Response:
        """Search the stored posts, the last imported first."""
        given = self.filters(PostFilter)
        if not self.user.is_manager and {"flagged", "event"} & set(given):
            raise exceptions.PermissionDenied
        self.require(form := SearchForm(given))
        posts, size = NewestFirst.ahead(self.get_queryset(), self)
        if given.get("flagged") is False:
            posts = posts.filter(flagged=False)
        if "event" in given:
            event = Event.objects.filter(pk=given["event"]).first()
            posts = posts.filter(pk__in=event.survivor().posts()) if event else posts.none()
        posts, _sample = form.narrow_first(posts, size)
        return self.get_paginated_response(self._records(self.paginate_queryset(posts) or []))

    def retrieve(self, request: Request, pk: str) -> Response:
        """One post, by its `number`."""
        return Response(self._records([self.get_object()])[0])

    @extend_schema(request=NewPost(many=True), responses={200: Pushed, 201: Pushed})
    def create(self, request: Request) -> Response:
        """Store, screen and group posts: a list, `{"posts": [...]}`, or a single one. Repeats are harmless."""
        records: Any = request.data
        if isinstance(records, dict):
            records = records.get("posts", [records])
        if not isinstance(records, list) or len(records) > MAX_POSTS:
            raise exceptions.ParseError(f"Send a list of at most {MAX_POSTS:,} posts.")
        origin = import_records(records, name=self.user.username, via=Import.Via.API, user=self.user)
        rejections = [*origin.rejected_rows.order_by("pk").values("line", "reason")]
        return Response(origin.counts | {"rejections": rejections}, status=201 if origin.imported else 200)


class Analyze(Endpoint):
    roles = MANAGERS

    @extend_schema(request=Texts, responses={200: inline_serializer("Analysed", {"results": AnalysedPost(many=True)})})
    def create(self, request: Request) -> Response:
        """Analyse texts as they are, and store nothing."""
        given = self.given(Texts)
        batches = analyse([Batch.of_texts(given["texts"])], given["only"])
        return Response({"results": [post for posts in batches for post in posts]})
