"""Forms for rule sets and for a year's holidays."""

import re
from collections.abc import Iterable
from datetime import date
from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from monitoring.cases.calendar import DAY
from monitoring.cases.choices import Period, Unit
from monitoring.cases.models import RuleSet

_LONGEST = {Unit.WORKING_DAYS: 1000, Unit.DAYS: 2000, Unit.MONTHS: 120}
_MOST_DAYS = 100
_DAY = r"(?:(\d{4})[-/.年])?(\d\d?)[-/.月](\d\d?)日?"
_RUN = re.compile(rf"{_DAY}(?:[~～至到–—](?:{_DAY}|(\d\d?)日?))?")


class RuleSetForm(forms.ModelForm):
    class Meta:
        model = RuleSet
        fields = ["name", "media_start", "longest_extension", "warn_days", "roll_forward"]
        error_messages = {"name": {"unique": _("Another rule set has this name.")}}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.fields["warn_days"] = forms.IntegerField(label=_("Working days of warning"), min_value=0, max_value=60)
        for period in Period:
            length, unit = self.instance.periods.get(period, (None, Unit.WORKING_DAYS))
            self.fields[period] = forms.IntegerField(label=period.label, initial=length, min_value=1, required=False)
            self.fields[f"{period}_unit"] = forms.ChoiceField(
                choices=Unit.choices, initial=unit, widget=forms.Select({"aria-label": _("Unit of the period")})
            )

    def general(self) -> list[forms.BoundField]:
        return [self[name] for name in self.Meta.fields]

    def period_rows(self) -> list[tuple[forms.BoundField, forms.BoundField]]:
        return [(self[period], self[f"{period}_unit"]) for period in Period]

    def clean(self) -> None:
        super().clean()
        self.instance.periods = {}
        for period in Period:
            length, unit = self.cleaned_data.get(period), self.cleaned_data.get(f"{period}_unit")
            if length and unit and length > _LONGEST[unit]:
                self.add_error(period, _("This period is too long."))
            elif length and unit:
                self.instance.periods[period.value] = [length, unit]


def written(days: Iterable[date]) -> str:
    """As `YearForm` reads them: a day or a run of days on each line."""
    runs: list[list[date]] = []
    for day in sorted(days):
        if runs and runs[-1][-1] + DAY == day:
            runs[-1][1:] = [day]
        else:
            runs.append([day])
    return "\n".join("~".join(f"{day:%m-%d}" for day in run) for run in runs)


class YearForm(forms.Form):
    days_off = forms.CharField(
        label=_("Days off"),
        widget=forms.Textarea({"rows": 9}),
        help_text=_("One day or run of days a line, such as 01-01, 10-01~10-07 or 10月1日至7日."),
    )
    working_weekends = forms.CharField(
        label=_("Weekend days that are worked"), widget=forms.Textarea({"rows": 6}), required=False
    )

    def __init__(self, year: int, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.year = year

    def _run(self, entry: str) -> list[date]:
        if not (found := _RUN.fullmatch(entry)):
            raise ValueError
        year, month, day, last_year, last_month, last_day, bare_day = found.groups()
        first = date(int(year or self.year), int(month), int(day))
        last = date(int(last_year or self.year), int(last_month or month), int(last_day or bare_day or day))
        if not first.year == last.year == self.year or last < first:
            raise ValueError
        return [first + offset * DAY for offset in range((last - first).days + 1)]

    def _days(self, name: str) -> list[str]:
        days: set[date] = set()
        for entry in filter(None, re.split(r"[\r\n,，、;；]", self.cleaned_data[name].replace(" ", ""))):
            try:
                days.update(self._run(entry))
            except ValueError:
                given = {"text": entry[:30], "year": self.year}
                raise forms.ValidationError(_("“%(text)s” is not a day or run of days in %(year)d.") % given) from None
            if len(days) > _MOST_DAYS:
                raise forms.ValidationError(_("A year can have at most 100 such days."))
        return sorted(day.isoformat() for day in days)

    def clean_days_off(self) -> list[str]:
        return self._days("days_off")

    def clean_working_weekends(self) -> list[str]:
        days = self._days("working_weekends")
        for day in days:
            if date.fromisoformat(day).weekday() < 5 or day in self.cleaned_data.get("days_off", ()):
                raise forms.ValidationError(_("%(day)s is a weekday, or is among the days off.") % {"day": day})
        return days
