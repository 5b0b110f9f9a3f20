from django import forms
from django.utils.translation import gettext_lazy as _

from monitoring.ui.forms import LinesField
from monitoring.watchlists.roster import tidy_name
from monitoring.watchlists.services import LONGEST_NAME


class WatchlistForm(forms.Form):
    institutions = LinesField(
        label=_("Our institution"),
        help_text=_("One name a line. Its short names and hospitals come along; add any that are missing."),
        widget=forms.Textarea({"rows": 3}),
        required=False,
    )
    keywords = LinesField(
        label=_("Keywords to watch"),
        help_text=_("One a line, such as a laboratory, a major project or a journal of ours."),
        widget=forms.Textarea({"rows": 3}),
        required=False,
    )


class RosterForm(forms.Form):
    file = forms.FileField(
        label=_("Roster spreadsheet"),
        help_text=_("Excel or CSV with a 姓名 column. Only names and units are kept, and the file is not."),
    )
    replace = forms.BooleanField(label=_("Replace the present roster"), required=False)


class PersonForm(forms.Form):
    name = forms.CharField(label=_("Full name"), max_length=LONGEST_NAME)
    unit = forms.CharField(label=_("School or department"), max_length=LONGEST_NAME, required=False)

    def clean_name(self) -> str:
        if not (name := tidy_name(self.cleaned_data["name"])):
            raise forms.ValidationError(_("Give the person's full name."))
        return name
