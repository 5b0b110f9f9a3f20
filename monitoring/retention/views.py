from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import redirect, render
from django.utils.translation import gettext_lazy as _

from monitoring.accounts.access import ADMINS, Request, allow
from monitoring.audit.log import Action, record
from monitoring.core import preferences
from monitoring.jobs.models import Job
from monitoring.jobs.services import enqueue_once
from monitoring.retention import services
from monitoring.ui.forms import posted


class RetentionForm(forms.Form):
    days = forms.IntegerField(
        label=_("Days to keep an unflagged post"),
        help_text=_("Counted from the day it was published. Leave empty to keep everything."),
        required=False,
        min_value=30,
        max_value=36_500,
    )


@allow(ADMINS)
def index(request: Request) -> HttpResponse:
    """Turning it on takes a second press, after seeing how many posts would go."""
    form, doomed = RetentionForm(posted(request), initial={"days": services.days() or None}), None
    if form.is_valid():
        days = form.cleaned_data["days"] or 0
        if not days or request.POST.get("confirmed") == str(days):
            preferences.put(services.KEY, days)
            record(request.user, Action.CHANGE, _("Days to keep an unflagged post"), days or "∞")
            if days:
                enqueue_once("retention", user=request.user)
            messages.success(request, _("Saved."))
            return redirect("retention:index")
        doomed = services.expired(days).count()
    job = Job.objects.filter(kind="retention").order_by("pk").last()
    return render(
        request, "retention/index.html", {"form": form, "doomed": doomed, "days": services.days(), "job": job}
    )
