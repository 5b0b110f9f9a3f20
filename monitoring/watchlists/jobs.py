from django.db.models import Q
from django.utils.translation import gettext_lazy as _

from mlcore.progress import Progress, part
from monitoring.core.database import among, chunks, exclusive
from monitoring.events.models import Event, EventInstitution, Mention
from monitoring.events.pipeline import update_events
from monitoring.jobs.registry import handler
from monitoring.posts.models import Nomination, Post
from monitoring.screening.flags import nominate, withdraw
from monitoring.watchlists import current, services
from monitoring.watchlists.models import Hit
from monitoring.watchlists.nominating import Judge, occurrences


@handler(services.JOB, _("Match stored posts against the watchlist"), cancellable=False)
def apply_watchlist(progress: Progress) -> None:
    """Afterwards posts and events are as if this watchlist had been there when they arrived. No alert is raised."""
    with exclusive("watchlist"):
        if not (watch := current.watchlist()):
            return
        earlier = set(Nomination.objects.filter(by=Nomination.By.WATCHLIST).values_list("post", flat=True))
        judge, touched = Judge(watch), set(Hit.objects.values_list("event", flat=True))
        reasons: dict[int, str] = {}
        for holding in occurrences(watch, Post.objects.stored(), part(progress, 0, 0.7)):
            reasons |= judge.reasons(holding)
            mentions = Mention.objects.filter(post__in=among(holding), event__isnull=False)
            touched.update(mentions.values_list("event", flat=True))
        for ids in chunks(reasons, 5000):
            present = Post.objects.filter(pk__in=among(ids)).values_list("pk", flat=True)  # an undo may have run since
            nominate({pk: reasons[pk] for pk in present}, Nomination.By.WATCHLIST)
        for ids in chunks(earlier - reasons.keys(), 5000):
            withdraw(Post.objects.filter(pk__in=among(ids)), Nomination.By.WATCHLIST)
        # A name that a manager typed in stands in no post's text.
        typed = Mention.objects.filter(as_read__isnull=False).values("event")
        ours = EventInstitution.objects.filter(name__in=list(watch.own.values())).values("event")
        Event.objects.filter(Q(pk__in=among(touched)) | Q(pk__in=typed) | Q(pk__in=ours)).update(stale=True)
        update_events(part(progress, 0.7, 1))
