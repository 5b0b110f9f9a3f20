"""Rule sets and the working-day calendar. Managers read them and admins edit them."""

from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils import timezone
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from monitoring.accounts.access import ADMINS, MANAGERS, Request, allow
from monitoring.audit.log import Action, record
from monitoring.cases import rule_sets
from monitoring.cases.calendar import Calendar
from monitoring.cases.choices import Period, Unit
from monitoring.cases.models import CalendarYear, RuleSet
from monitoring.cases.rule_forms import RuleSetForm, YearForm, written
from monitoring.ui.forms import posted


def _periods(rules: RuleSet) -> list[tuple[object, str]]:
    lengths = {code: f"{length} {Unit(unit).label}" for code, (length, unit) in rules.periods.items()}
    return [(period.label, lengths.get(period, "—")) for period in Period]


@allow(MANAGERS)
def index(request: Request) -> HttpResponse:
    rule_sets.standard()
    calendar, now = Calendar.of_office(), timezone.localdate().year
    years = sorted({now - 1, now, now + 1, now + 2, *calendar.entered})
    context = {
        "rule_sets": [(rules, _periods(rules)) for rules in RuleSet.objects.order_by("pk")],
        "years": [(year, calendar.year(year).announced, year in calendar.entered) for year in years],
    }
    return render(request, "cases/rules.html", context)


@allow(ADMINS)
def edit(request: Request, pk: int | None = None) -> HttpResponse:
    rules = get_object_or_404(RuleSet, pk=pk) if pk else RuleSet(periods=rule_sets.standard().periods)
    form = RuleSetForm(posted(request), instance=rules)
    if form.is_valid():
        form.save()
        changes = "; ".join(f"{name} = {form.cleaned_data[name]}" for name in form.changed_data)
        record(request.user, Action.CHANGE, gettext_noop("Rule set"), f"{rules} · {changes}")
        return redirect("cases:rules")
    return render(request, "cases/rule_set.html", {"form": form})


@allow(ADMINS)
def year(request: Request, number: int) -> HttpResponse:
    if not 2000 <= number <= 2100:
        raise Http404
    calendar = Calendar.of_office()
    known = calendar.year(number)
    initial = {"days_off": written(known.days_off), "working_weekends": written(known.working_weekends)}
    form = YearForm(number, posted(request), initial=initial)
    if "reset" in request.POST:
        CalendarYear.objects.filter(year=number).delete()
        record(request.user, Action.CHANGE, gettext_noop("Working-day calendar"), number)
    elif form.is_valid():
        CalendarYear.objects.update_or_create(year=number, defaults=form.cleaned_data)
        record(request.user, Action.CHANGE, gettext_noop("Working-day calendar"), f"{number} · {form.cleaned_data}")
    else:
        title = _("Holidays of %(year)d") % {"year": number}
        return render(request, "cases/year.html", {"form": form, "title": title, "own": number in calendar.entered})
    return redirect("cases:rules")
