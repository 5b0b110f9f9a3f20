from typing import Any

from django import forms
from django.db import transaction
from django.utils import timezone
from django.utils.translation import gettext_lazy as _

from monitoring.core.errors import PortalError
from monitoring.sources.models import Source

INTERVALS = {
    10: _("Every 10 seconds"),
    60: _("Every minute"),
    600: _("Every 10 minutes"),
    3600: _("Every hour"),
    6 * 3600: _("Every 6 hours"),
}


class SourceForm(forms.ModelForm):
    address = forms.CharField(max_length=4000)
    every_seconds = forms.TypedChoiceField(label=_("How often to check"), choices=INTERVALS.items(), coerce=int)

    class Meta:
        model = Source
        fields = ["name", "address", "only_links_with", "every_seconds", "quiet_days", "enabled"]

    def __init__(self, data: Any, source: Source) -> None:
        super().__init__(data, instance=source, initial={"address": source.address and source.shown_address})
        self.before = (source.address, source.only_links_with)
        if not source.of_kind.filters_links:
            del self.fields["only_links_with"]
        self.fields["address"].label = source.of_kind.address_label

    def clean_address(self) -> str:
        address = self.cleaned_data["address"]
        if address == self.initial["address"]:  # it was shown without its key
            return self.instance.address
        try:
            self.instance.of_kind.check(address)
        except PortalError as error:
            raise forms.ValidationError(str(error)) from error
        if Source.objects.filter(address=address).exclude(pk=self.instance.pk).exists():
            raise forms.ValidationError(_("This source has been added already."))
        return address

    @transaction.atomic
    def save(self, commit: bool = True) -> Source:
        """Writes only what the form sets, since a check may be writing the rest."""
        source, fields = self.instance, [*self.fields, "due_at"]
        source.due_at = timezone.now()
        if self.before != (source.address, source.only_links_with):
            source.validators, source.failures = {}, 0
            fields += ["validators", "failures"]
        source.save(update_fields=fields if source.pk else None)
        return source
