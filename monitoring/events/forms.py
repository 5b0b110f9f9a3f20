from django import forms
from django.db.models import F, Q
from django.utils.translation import gettext_lazy as _

from monitoring.events.choices import Kind, Level, Reason, Stage, Status
from monitoring.events.models import EventInstitution, EventQuerySet, Mention
from monitoring.posts import search
from monitoring.ui.forms import PeriodForm, any_of

_ORDERS = {"": _("Most urgent"), "latest": _("Latest"), "largest": _("Largest")}


class EventFilter(PeriodForm):
    q = forms.CharField(
        label=_("Name or words"), required=False, max_length=40, widget=forms.SearchInput({"data-key": "/"})
    )
    status = any_of(_("Status"), [("open", _("Not dismissed")), *Status.choices])
    kind = any_of(_("Kind"), Kind.choices)
    stage = any_of(_("Stage"), Stage.choices)
    risk_level = any_of(_("Risk"), Level.choices)
    institution = forms.CharField(required=False, widget=forms.HiddenInput)
    order = forms.ChoiceField(label=_("Order"), choices=_ORDERS.items(), required=False)

    field_order = ["q", "status", "kind", "stage", "risk_level"]

    def narrow(self, events: EventQuerySet) -> EventQuerySet:
        if not self.is_valid():
            return events.none()
        given = {name: value for name, value in self.cleaned_data.items() if value}
        events = events.filter(**{name: given[name] for name in ("kind", "stage", "risk_level") if name in given})
        if status := given.get("status"):
            events = events.exclude(status=Status.DISMISSED) if status == "open" else events.filter(status=status)
        if "institution" in given:
            events = events.filter(pk__in=EventInstitution.objects.filter(name=given["institution"]).values("event"))
        mentions = Mention.objects.filter(live=True)
        if "q" in given:
            holding = mentions.filter(post__in=search.matching(search.terms(given["q"]))).values("event")
            named = EventInstitution.objects.filter(name__contains=given["q"]).values("event")
            events = events.filter(Q(pk__in=holding) | Q(pk__in=named))
        if self.days:
            events = events.filter(pk__in=mentions.filter(day__range=self.days).values("event"))
        if given.get("order") == "latest":
            return events.order_by(F("last_day").desc(nulls_last=True), "-pk")
        return events.order_by("-post_count", "-pk") if given.get("order") == "largest" else events.by_urgency()


class NoteForm(forms.Form):
    note = forms.CharField(max_length=10_000)


class RulingForm(forms.Form):
    reason = forms.TypedChoiceField(choices=Reason.choices, coerce=Reason, empty_value=None, required=False)
    seen = forms.RegexField(r"^[0-9]{1,18}(,[0-9]{1,18})*$", required=False)

    def clean_seen(self) -> list[int]:
        return [int(pk) for pk in self.cleaned_data["seen"].split(",") if pk]
