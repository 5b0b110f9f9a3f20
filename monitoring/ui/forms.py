import re
from collections.abc import Iterable
from datetime import date
from typing import Any

from django import forms
from django.core.validators import MaxValueValidator, MinValueValidator
from django.forms.renderers import TemplatesSetting
from django.http import HttpRequest, QueryDict
from django.utils.translation import gettext_lazy as _

from monitoring.core.errors import PortalError

EARLIEST, LATEST = date(1900, 1, 1), date(2200, 1, 1)


class Renderer(TemplatesSetting):
    """Makes `{{ form }}` look like the rest of the portal."""

    form_template_name = "ui/form.html"


class DateInput(forms.DateInput):
    input_type = "date"

    def __init__(self, attrs: dict[str, Any] | None = None) -> None:
        super().__init__(attrs, format="%Y-%m-%d")


class DateField(forms.DateField):
    widget = DateInput
    default_validators = [MinValueValidator(EARLIEST), MaxValueValidator(LATEST)]


class LinesField(forms.CharField):
    """A list of distinct short texts, one a line, or run together as people type them."""

    separators = "[\r\n，、；;]"

    def clean(self, value: str | None) -> list[str]:
        lines = (" ".join(line.split()) for line in re.split(self.separators, super().clean(value)))
        return list(dict.fromkeys(filter(None, lines)))


class PeriodForm(forms.Form):
    start = DateField(label=_("From"), required=False)
    end = DateField(label=_("To"), required=False)

    @property
    def days(self) -> tuple[int, int] | None:
        """The first and last ordinal day, if the user gave either."""
        start, end = (self.cleaned_data.get(name) if self.is_valid() else None for name in ("start", "end"))
        return ((start or EARLIEST).toordinal(), (end or LATEST).toordinal()) if start or end else None


def any_of(label: Any, choices: Iterable[tuple[Any, Any]]) -> forms.ChoiceField:
    """An optional choice, for a filter."""
    return forms.ChoiceField(label=label, choices=[("", _("Any")), *choices], required=False)


def posted(request: HttpRequest) -> QueryDict | None:
    """A form's data, or None to leave it unbound."""
    return request.POST if request.method == "POST" else None


def valid(form: forms.BaseForm) -> dict[str, Any]:
    """The data of a small form that has no page of its own. Its first error becomes a message."""
    if not form.is_valid():
        raise PortalError(next(iter(form.errors.values()))[0])
    return form.cleaned_data
