from dataclasses import asdict
from datetime import date, timedelta

from django.contrib import messages
from django.db.models import Max
from django.http import HttpResponse
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from monitoring.accounts.access import MANAGERS, Request, allow
from monitoring.audit import log
from monitoring.events.models import Event
from monitoring.events.views.pages import open_event
from monitoring.exports.tables import download
from monitoring.reports import options, services, svg
from monitoring.reports.content import Chart
from monitoring.reports.forms import OptionsForm, PeriodForm
from monitoring.reports.models import Kind, Report
from monitoring.ui.forms import posted, valid
from monitoring.ui.paging import page_of

DOCX = "application/vnd.openxmlformats-officedocument.wordprocessingml.document"


def _shortcuts(today: date) -> list[tuple[str, date, date]]:
    yesterday, sunday = today - timedelta(1), today - timedelta(today.weekday() + 1)
    return [
        (_("Yesterday's daily report"), yesterday, yesterday),
        (_("Today so far"), today, today),
        (_("Last week's report"), sunday - timedelta(6), sunday),
    ]


@allow(MANAGERS)
def report_list(request: Request) -> HttpResponse:
    chosen, today = options.current(), timezone.localdate()
    initial = asdict(chosen) | {"daily": bool(chosen.daily_since), "weekly": bool(chosen.weekly_since)}
    form = OptionsForm(posted(request), initial=initial)
    form.fields["issuer"].widget.attrs["placeholder"] = options.default_issuer()
    form.fields["recipients"].widget.attrs["placeholder"] = _("the institution's leadership")
    if form.is_valid():
        options.save(**form.cleaned_data)
        messages.success(request, _("Saved. This applies to reports made from now on."))
        return redirect("reports:list")
    reports = (
        Report.objects.visible_to(request.user).defer("content", "shown_events").select_related("made_by", "event")
    )
    if kind := request.GET.get("kind", "") if request.GET.get("kind") in Kind.values else "":
        reports = reports.filter(kind=kind)
    newest = min(today, Event.objects.visible_to(request.user).aggregate(day=Max("last_day", default=today))["day"])
    context = {
        "page": page_of(request, reports.order_by("-pk")),
        "kinds": Kind.choices,
        "kind": kind,
        "shortcuts": _shortcuts(today),
        "period": PeriodForm(initial={"start": newest - timedelta(6), "end": newest}),
        "form": form,
    }
    return render(request, "reports/list.html", context)


@allow(MANAGERS)
@require_POST
def make_for_period(request: Request) -> HttpResponse:
    period = valid(PeriodForm(request.POST))
    return redirect(services.for_period(period["start"], period["end"], request.user))


@allow(MANAGERS)
@require_POST
def make_for_event(request: Request, pk: int) -> HttpResponse:
    return redirect(services.for_event(open_event(request, pk), request.user))


def _open(request: Request, pk: int) -> Report:
    return get_object_or_404(Report.objects.visible_to(request.user), pk=pk)


def _page(request: Request, report: Report, *, named: bool) -> HttpResponse:
    shown = services.document(report, named=named)
    blocks = [(block, svg.drawing(block) if isinstance(block, Chart) else None) for block in shown.blocks]
    return render(request, "reports/detail.html", {"report": report, "shown": shown, "blocks": blocks, "named": named})


def _file(report: Report, *, named: bool) -> HttpResponseBase:
    from monitoring.reports.word import as_docx

    shown = services.document(report, named=named)
    return download(services.file_name(report, shown), [as_docx(shown, report.made_at)], DOCX)


@allow(MANAGERS)
def detail(request: Request, pk: int) -> HttpResponse:
    return _page(request, _open(request, pk), named=False)


@allow(MANAGERS)
def word_file(request: Request, pk: int) -> HttpResponseBase:
    return _file(_open(request, pk), named=False)


@allow(MANAGERS)
@require_POST
@never_cache
def with_names(request: Request, pk: int) -> HttpResponseBase:
    """A POST, so that no link, bookmark or alert ever leads to the names."""
    report, as_file = _open(request, pk), "word" in request.POST
    action = log.Action.EXPORT if as_file else log.Action.VIEW
    log.record(
        request.user, action, gettext_noop("Report with names unmasked"), f"{report.get_kind_display()} {report.issue}"
    )
    return _file(report, named=True) if as_file else _page(request, report, named=True)


@allow(MANAGERS)
@require_POST
def delete(request: Request, pk: int) -> HttpResponse:
    services.delete(_open(request, pk))
    return redirect("reports:list")
