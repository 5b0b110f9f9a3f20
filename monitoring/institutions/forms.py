from typing import Any

from django import forms
from django.utils.translation import gettext_lazy as _

from mlcore.names import Institution
from mlcore.names.directory import LONGEST_NAME
from monitoring.institutions.models import Entry, Sector
from monitoring.ui.forms import LinesField

MAX_ALIASES = 200
MAX_WORDS = 50_000
LONGEST_WORD = 40


class NamesField(LinesField):
    separators = "[\r\n、]"  # a name may hold a comma

    def __init__(self, *, most: int, longest: int, rows: int, **options: Any) -> None:
        super().__init__(required=False, widget=forms.Textarea({"rows": rows}), **options)
        self.most, self.longest = most, longest

    def clean(self, value: str | None) -> list[str]:
        distinct = super().clean(value)
        if len(distinct) > self.most:
            raise forms.ValidationError(_("Give at most %(most)s lines.") % {"most": f"{self.most:,}"})
        if wrong := next((line for line in distinct if not 2 <= len(line) <= self.longest), None):
            details = {"line": wrong[:40], "longest": self.longest}
            raise forms.ValidationError(_("“%(line)s” must have 2 to %(longest)s characters.") % details)
        return distinct


class InstitutionForm(forms.Form):
    name = forms.CharField(label=_("Official name"), min_length=2, max_length=LONGEST_NAME)
    aliases = NamesField(
        label=_("Short, former and English names"),
        help_text=_("One a line. A name that several institutions share is settled by context, or left open."),
        most=MAX_ALIASES,
        longest=LONGEST_NAME,
        rows=5,
    )
    parent = forms.CharField(
        label=_("Belongs to"),
        help_text=_("For a hospital or school: its university, whose page then counts its events too."),
        required=False,
        max_length=LONGEST_NAME,
    )
    kind = forms.ChoiceField(label=_("Type of institution"), choices=[("", "—"), *Sector.choices], required=False)
    city = forms.CharField(label=_("City"), required=False, max_length=100)

    def institution(self) -> Institution:
        data = self.cleaned_data
        name = " ".join(data["name"].split())
        return Institution(name, tuple(data["aliases"]), data["parent"] or None, data["city"], data["kind"])


class SearchForm(forms.Form):
    q = forms.CharField(
        label=_("Any of its names"), required=False, max_length=100, widget=forms.SearchInput({"data-key": "/"})
    )


class RegisterForm(forms.Form):
    source = forms.ChoiceField(choices=[(s.value, s.label) for s in (Entry.Source.MINISTRY, Entry.Source.ROR)])
    file = forms.FileField()
    worldwide = forms.BooleanField(required=False)


class WordsForm(forms.Form):
    words = NamesField(
        label=_("Words, one a line"),
        help_text=_("These are never cut apart, and can become keywords. Put institutions in the directory instead."),
        most=MAX_WORDS,
        longest=LONGEST_WORD,
        rows=14,
    )
