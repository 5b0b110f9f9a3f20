"""What managers' rulings on events say of the posts that they saw."""

from collections import defaultdict

from monitoring.core.database import among
from monitoring.events.models import Decision, Mention
from monitoring.posts.models import Post
from monitoring.screening.flags import reflag


def apply_verdicts(seen: list[int]) -> None:
    """In each event the last ruling on a post counts. A post is off-topic only if it is so in all its events.

    A confirmation follows a post that is moved. A dismissal stays with the event that it was about.
    """
    last: defaultdict[int, dict[int | None, bool | None]] = defaultdict(dict)
    for post, event in Mention.objects.filter(post__in=among(seen)).values_list("post", "event"):
        last[post][event] = None
    through = Decision.seen.through.objects.filter(post__in=among(seen), decision__in=Decision.objects.rulings())
    for row in through.select_related("decision").defer("decision__details").order_by("decision"):
        places = last[row.post_id]
        if row.decision.event_id in places:
            places[row.decision.event_id] = row.decision.verdict
        elif row.decision.verdict:
            places.update(dict.fromkeys(places, True))
    posts = Post.objects.filter(pk__in=among(seen))
    posts.update(verdict=None)
    posts.filter(pk__in=among(pk for pk, said in last.items() if set(said.values()) == {False})).update(verdict=False)
    posts.filter(pk__in=among(pk for pk, said in last.items() if any(said.values()))).update(verdict=True)
    reflag(posts)
