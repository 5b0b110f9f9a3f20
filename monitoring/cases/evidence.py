"""Freezes an event's posts, so that the case keeps them as they stood."""

import hashlib
from typing import Any

import orjson
from django.db.models import QuerySet
from django.utils import timezone
from django.utils.translation import gettext_noop

from monitoring.accounts.models import User
from monitoring.audit.log import Action, record
from monitoring.cases.models import Case, Evidence
from monitoring.core.database import among, chunks
from monitoring.exports.posts import records_by_pk
from monitoring.imports.models import Import
from monitoring.posts.models import Post, PostQuerySet

_FROZEN = ("id", "text", "published_at", "time_precision", "source", "url", "reposts", "comments", "likes")


def sha256(content: str) -> str:
    return hashlib.sha256(content.encode()).hexdigest()


def read(item: Evidence) -> dict[str, Any]:
    return orjson.loads(item.content)


def in_order(case: Case) -> QuerySet[Evidence]:
    return case.evidence.order_by("pk")


def unfrozen(case: Case) -> PostQuerySet:
    if not case.event:
        return Post.objects.none()
    return case.event.survivor().posts().exclude(fingerprint__in=case.evidence.values("fingerprint"))


def freeze(case: Case, user: User) -> int:
    """Freeze those of the event's posts that the case lacks, and return how many. No poster is named or hashed."""
    posts = unfrozen(case).order_by("published_at", "pk")
    rows = list(posts.values_list("pk", "fingerprint", "origin__via", "origin__created_at"))
    for chunk in chunks(rows, 1000):
        records, items = records_by_pk(Post.objects.filter(pk__in=among(row[0] for row in chunk))), []
        for pk, fingerprint, via, collected_at in chunk:
            fictional = via == Import.Via.DEMO
            frozen = {name: records[pk][name] for name in (*_FROZEN, "fingerprint")}
            frozen |= {"collected_at": timezone.localtime(collected_at), "frozen_at": timezone.localtime()}
            content = orjson.dumps(frozen | {"fictional": fictional}, option=orjson.OPT_INDENT_2).decode()
            item = Evidence(case=case, user=user, fingerprint=fingerprint, content=content, sha256=sha256(content))
            item.post_id = None if fictional else pk
            items.append(item)
        Evidence.objects.bulk_create(items)
    if rows:
        record(user, Action.CHANGE, gettext_noop("Posts frozen as evidence"), len(rows), case=case.pk)
    return len(rows)


def restricted(case: Case) -> set[int]:
    """The fingerprints of the evidence whose posts a manager has restricted."""
    posts = Post.objects.filter(fingerprint__in=case.evidence.values("fingerprint"), restricted=True)
    return set(posts.values_list("fingerprint", flat=True))
