from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render

from monitoring.accounts.access import MANAGERS, Request, allow
from monitoring.events.choices import Reason, Status
from monitoring.events.forms import EventFilter
from monitoring.events.models import Event
from monitoring.posts.display import shown
from monitoring.ui.paging import page_of


@allow(MANAGERS)
def event_list(request: Request) -> HttpResponse:
    form = EventFilter(request.GET)
    page = page_of(request, form.narrow(Event.objects.visible_to(request.user)))
    return render(request, "events/list.html", {"form": form, "page": page})


@allow(MANAGERS)
def detail(request: Request, pk: int) -> HttpResponse:
    event = get_object_or_404(Event, pk=pk).survivor()
    if event.pk != pk:
        return redirect(event)
    visible = Event.objects.visible_to(request.user)
    if event.post_count:
        get_object_or_404(visible, pk=pk)
    posts = event.posts().visible_to(request.user).select_related("analysis").prefetch_related("nominations")
    page = page_of(request, posts.order_by("published_at", "pk"))
    decisions = list(event.decisions.select_related("user", "undone_by").order_by("-pk"))
    context = {
        "event": event,
        "page": page,
        "posts": shown(page, request.user),
        "seen": ",".join(str(post.pk) for post in page),
        "reasons": Reason.choices,
        "decisions": decisions,
        "last_decision": next((decision for decision in decisions if not decision.undone_at), None),
        "next_event": visible.filter(status=Status.NEW).exclude(pk=pk).by_urgency().first(),
    }
    return render(request, "events/detail.html", context)
