from collections.abc import Iterable, Iterator

from django import forms
from django.db.models import QuerySet
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import render
from django.utils import timezone
from django.utils.translation import gettext_lazy as _
from django.utils.translation import gettext_noop

from monitoring.accounts.access import ADMINS, Request, allow
from monitoring.accounts.models import User
from monitoring.audit.models import Action, Entry
from monitoring.cases.models import Case
from monitoring.core.times import within_days
from monitoring.exports.tables import csv_download
from monitoring.ui.forms import PeriodForm, any_of
from monitoring.ui.paging import page_of


class EntryFilter(PeriodForm):
    """It filters only on what every admin may read, so that no search can probe a case."""

    user = forms.ModelChoiceField(
        User.objects.order_by("username"), label=_("User name"), required=False, empty_label=_("Any")
    )
    action = any_of(_("What was done"), Action.choices)

    field_order = ["user", "action"]

    def entries(self) -> QuerySet[Entry]:
        if not self.is_valid():
            return Entry.objects.none()
        given = {name: self.cleaned_data[name] for name in ("user", "action") if self.cleaned_data[name]}
        entries = Entry.objects.filter(**given).select_related("user").order_by("-at", "-pk")
        return entries.filter(within_days("at", *self.days)) if self.days else entries


def as_seen_by(user: User, entries: Iterable[Entry]) -> Iterator[Entry]:
    """Of someone else's case an admin learns who acted and when, but neither which case it was nor what was done."""
    own = set(Case.objects.visible_to(user).values_list("pk", flat=True))
    for entry in entries:
        if entry.case is not None and entry.case not in own:
            entry.what, entry.detail, entry.path, entry.case = gettext_noop("A confidential case"), "", "", None
        yield entry


@allow(ADMINS)
def index(request: Request) -> HttpResponse:
    form = EntryFilter(request.GET)
    page = page_of(request, form.entries(), 50)
    return render(request, "audit/index.html", {"form": form, "page": page, "entries": as_seen_by(request.user, page)})


@allow(ADMINS)
def export(request: Request) -> HttpResponseBase:
    entries = as_seen_by(request.user, EntryFilter(request.GET).entries().iterator(2000))
    rows = (
        [timezone.localtime(e.at).isoformat(), str(e.user or ""), e.action, e.what, e.detail, e.path, e.address]
        for e in entries
    )
    header = ["time", "user", "action", "what", "detail", "path", "address"]
    return csv_download(f"audit-{timezone.localdate()}.csv", header, rows)
