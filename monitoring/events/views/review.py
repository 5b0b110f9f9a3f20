from django.contrib import messages
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from monitoring.accounts.access import MANAGERS, Request, allow, back
from monitoring.events import decisions
from monitoring.events.forms import NoteForm, RulingForm
from monitoring.events.models import Decision, Event
from monitoring.events.views.pages import open_event
from monitoring.ui.forms import valid


@allow(MANAGERS)
@require_POST
def rule(request: Request, pk: int) -> HttpResponse:
    event = get_object_or_404(Event.objects.visible_to(request.user), pk=pk)
    decision = decisions.rule(event, request.user, **valid(RulingForm(request.POST)))
    messages.success(request, _("Dismissed.") if decision.reason else _("Confirmed as relevant."))
    return redirect(event)


@allow(MANAGERS)
@require_POST
def note(request: Request, pk: int) -> HttpResponse:
    event = open_event(request, pk)
    decisions.add_note(event, request.user, valid(NoteForm(request.POST))["note"])
    return redirect(event)


@allow(MANAGERS)
@require_POST
def undo(request: Request, pk: int) -> HttpResponse:
    decision = get_object_or_404(Decision, pk=pk)
    events = [event.survivor().pk for event in (decision.event, decision.target) if event]
    if not Event.objects.visible_to(request.user).filter(pk__in=events).exists():
        raise Http404
    decisions.undo(decision, request.user)
    messages.success(request, _("Undone."))
    return back(request) if "stay" in request.POST else redirect(decision.event)
