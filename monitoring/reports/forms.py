from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from monitoring.ui.forms import DateField


class PeriodForm(forms.Form):
    start = DateField(label=_("From"))
    end = DateField(label=_("To"))


class OptionsForm(forms.Form):
    issuer = forms.CharField(label=_("Issued by"), max_length=40, required=False)
    recipients = forms.CharField(label=_("Submitted to"), max_length=200, required=False)
    author = forms.CharField(label=_("Prepared by"), max_length=100, required=False)
    daily = forms.BooleanField(label=_("Every morning, report on the day before"), required=False)
    weekly = forms.BooleanField(label=_("Every Monday, report on the week before"), required=False)
    at = forms.TimeField(
        label=_("Time to make them (Beijing)"),
        widget=forms.TimeInput({"type": "time"}),
        help_text=_("An alert links to each one when it is ready."),
    )
    language = forms.ChoiceField(label=_("Language of scheduled reports"), choices=settings.LANGUAGES)

    def clean_at(self) -> str:
        return f"{self.cleaned_data['at']:%H:%M}"
