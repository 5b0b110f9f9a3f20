from dataclasses import asdict

from django.contrib import messages
from django.db import transaction
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext as _
from django.views.decorators.http import require_POST

from mlcore.risk import Weights
from monitoring.accounts.access import ADMINS, MANAGERS, Request, allow
from monitoring.events import decisions, risk
from monitoring.events.forms import OverrideForm, WeightsForm
from monitoring.events.views.pages import open_event
from monitoring.jobs.services import enqueue_once
from monitoring.ui.forms import posted, valid


@allow(MANAGERS)
@require_POST
def override(request: Request, pk: int) -> HttpResponse:
    event = open_event(request, pk)
    decisions.override_risk(event, request.user, **valid(OverrideForm(request.POST)))
    return redirect(event)


@allow(ADMINS)
def weights(request: Request) -> HttpResponse:
    shown = {name: f"{value:g}" for name, value in asdict(risk.weights()).items()}
    form = WeightsForm(asdict(Weights()) if "reset" in request.POST else posted(request), initial=shown)
    if form.is_valid():
        with transaction.atomic():
            risk.set_weights(Weights(**form.cleaned_data))
            enqueue_once("rerate", user=request.user)
        messages.success(request, _("Saved. The events are being rated again in the background."))
        return redirect("events:weights")
    return render(request, "events/weights.html", {"form": form})
