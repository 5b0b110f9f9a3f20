"""What managers decide about events. Re-screening never undoes any of it."""

from collections.abc import Iterable

from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext as _

from monitoring.accounts.models import User
from monitoring.core.database import among
from monitoring.core.errors import PortalError
from monitoring.events.choices import Reason
from monitoring.events.models import Decision, Event, Mention
from monitoring.events.pipeline import follow_flags
from monitoring.events.summary import refresh
from monitoring.posts.models import Post
from monitoring.screening.flags import reflag


def _apply_verdicts(seen: list[int]) -> None:
    """In each event the last ruling on a post counts. A post is off-topic only if it is so in all its events."""
    through = Decision.seen.through.objects.filter(post__in=among(seen), decision__in=Decision.objects.rulings())
    last = {
        (row.post_id, row.decision.event_id): row.decision.verdict
        for row in through.select_related("decision").order_by("decision")
    }
    places = list(Mention.objects.filter(post__in=among(seen)).values_list("post", "event"))
    relevant = {post for (post, _event), verdict in last.items() if verdict}
    off_topic = {post for post, _event in places} - {place[0] for place in places if last.get(place) is not False}
    posts = Post.objects.filter(pk__in=among(seen))
    posts.update(verdict=None)
    posts.filter(pk__in=among(off_topic)).update(verdict=False)
    posts.filter(pk__in=among(relevant)).update(verdict=True)
    reflag(posts)


@transaction.atomic
def rule(event: Event, user: User, *, reason: Reason | None, seen: Iterable[int], note: str = "") -> Decision:
    """Confirm the event as relevant, or with a `reason` dismiss it. `seen` are the posts that the manager had open."""
    event = Event.objects.select_for_update().get(pk=event.pk)
    loose = event.mentions.filter(live=True, pinned=False)
    decision = Decision.objects.create(
        event=event,
        user=user,
        action=Decision.Action.DISMISS if reason else Decision.Action.CONFIRM,
        reason=reason or "",
        note=note,
        details={"post_count": event.post_count, "stage": event.stage, "pinned": [*loose.values_list("pk", flat=True)]},
    )
    loose.update(pinned=True)
    posts = list(event.posts().filter(pk__in=among(seen)).values_list("pk", flat=True))
    decision.seen.set(posts)
    _apply_verdicts(posts)
    refresh([event.pk])
    return decision


def add_note(event: Event, user: User, note: str) -> Decision:
    return Decision.objects.create(event=event, user=user, action=Decision.Action.NOTE, note=note)


@transaction.atomic
def undo(decision: Decision, user: User) -> None:
    """Decisions come off in the reverse of their order, since each builds on the one before. Notes come off freely."""
    standing = Decision.objects.standing().filter(event=decision.event_id)
    if decision.action != Decision.Action.NOTE and standing.exclude(action=Decision.Action.NOTE).filter(
        pk__gt=decision.pk
    ):
        raise PortalError(_("Undo the later decisions first."))
    if not standing.filter(pk=decision.pk).update(undone_by=user, undone_at=timezone.now()):
        raise PortalError(_("This was already undone."))
    Mention.objects.filter(pk__in=among(decision.details.get("pinned", []))).update(pinned=False)
    _apply_verdicts(list(decision.seen.values_list("pk", flat=True)))
    follow_flags(decision.event.mentions.all())
    refresh([decision.event_id])
