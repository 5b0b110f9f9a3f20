"""Handing posts out. Each annotator holds a few, so that the next is on screen at once; a claim lapses if unused."""

import random
from datetime import timedelta

from django.db import transaction
from django.db.models import Exists, OuterRef, Q, QuerySet
from django.utils import timezone

from annotation import preferences
from annotation.labelling import labels, ranking
from annotation.models import QUEUED, Handout, Label, Value, Via
from monitoring.accounts.models import User
from monitoring.core.database import exclusive
from monitoring.posts.models import Post

HAND = 4
CLAIM = timedelta(minutes=15)


def _open_to(user: User) -> QuerySet[Handout]:
    visible = Post.objects.visible_to(user).filter(pk=OuterRef("post"))
    own = Label.objects.standing().filter(post=OuterRef("post"), user=user)
    return Handout.objects.filter(Exists(visible), ~Exists(own)).order_by("pk")


def _claim(user: User) -> list[Handout]:
    now = timezone.now()
    with exclusive("queue"), transaction.atomic():
        ids = list(_open_to(user).filter(user=user).values_list("pk", flat=True))
        free = _open_to(user).filter(Q(until=None) | Q(until__lte=now)).exclude(user=user)
        ids += free.values_list("pk", flat=True)[: max(0, HAND - len(ids))]
        Handout.objects.filter(pk__in=ids).update(user=user, until=now + CLAIM)
    found = Handout.objects.select_related("post").in_bulk(ids)
    return [found[pk] for pk in ids if pk in found]


def hand(user: User) -> list[Handout]:
    """The posts that are now this user's to label. It is empty only when there is nothing left."""
    if claimed := _claim(user):
        return claimed
    ranking.rerank()
    return _claim(user)


@transaction.atomic
def answer(post: Post, value: str, user: User) -> Label:
    """Label a post from the queue. The answer counts even if the claim has lapsed meanwhile."""
    via = Handout.objects.filter(post=post, user=user).values_list("via", flat=True).first() or Via.SEARCH
    label = labels.label(post, value, user, via)
    if via in QUEUED and value != Value.UNSURE and random.random() * 100 < preferences.current()["second_share"]:
        Handout.objects.get_or_create(post=post, defaults={"via": Via.SECOND})
    return label


@transaction.atomic
def take_back(label: Label, user: User) -> None:
    """Undo an answer, and return its post to the user's hand."""
    labels.undo(label, user)
    if label.via in (*QUEUED, Via.SECOND):
        claim = {"via": label.via, "user": user, "until": timezone.now() + CLAIM}
        Handout.objects.update_or_create(post_id=label.post_id, defaults=claim)
