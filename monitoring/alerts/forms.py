from typing import Any

from django import forms
from django.conf import settings
from django.utils.translation import gettext_lazy as _

from monitoring.alerts.channels import kinds
from monitoring.alerts.models import AlertQuerySet, Channel, Rule
from monitoring.events.choices import Level
from monitoring.outbound import MAX_URL_LENGTH, OutboundError, check_url
from monitoring.ui.forms import any_of

_KEPT = _("Saved. Leave it empty to keep it.")
_PRIVATE_RULES = (Rule.DEADLINE, Rule.CHANNEL, Rule.CASE)


def _time_input() -> forms.TimeInput:
    return forms.TimeInput({"type": "time"}, format="%H:%M")


def _secret_field(label: Any, help_text: Any, *, saved: bool, required: bool) -> forms.CharField:
    """What is typed in it is never sent back to the browser."""
    widget = forms.PasswordInput({"autocomplete": "new-password", "placeholder": _KEPT if saved else ""})
    return forms.CharField(
        label=label, help_text=help_text, widget=widget, required=required and not saved, max_length=MAX_URL_LENGTH
    )


class AlertFilter(forms.Form):
    rule = any_of(_("Alert rule"), Rule.choices)
    level = any_of(_("Alert level"), Level.choices)

    def narrow(self, alerts: AlertQuerySet) -> AlertQuerySet:
        given = self.cleaned_data if self.is_valid() else {}
        return alerts.filter(**{name: value for name, value in given.items() if value})


class ChoicesForm(forms.ModelForm):
    """What a channel wants, and when. By itself it is a user's own e-mail."""

    rules = forms.MultipleChoiceField(label=_("What to send"), widget=forms.CheckboxSelectMultiple, required=False)
    language = forms.ChoiceField(label=_("Language of messages"), choices=settings.LANGUAGES)

    class Meta:
        model = Channel
        fields = ["active", "others", "pace", "digest_time", "quiet_from", "quiet_until", "language", "with_names"]
        widgets = {name: _time_input() for name in ("digest_time", "quiet_from", "quiet_until")}
        help_texts = {"with_names": _("Off, a message holds a link and no person's name.")}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        never = (Rule.CLEARANCE,) if self.instance.user_id else (Rule.CLEARANCE, *_PRIVATE_RULES)
        self.offered = [rule for rule in Rule if rule not in never]
        self.fields["rules"].choices = [(rule.value, rule.label) for rule in self.offered]  # type: ignore[attr-defined]
        self.initial["rules"] = [rule.value for rule in self.offered if rule not in self.instance.muted]

    def clean(self) -> None:
        super().clean()
        if (self.cleaned_data.get("quiet_from") is None) != (self.cleaned_data.get("quiet_until") is None):
            self.add_error("quiet_until", _("Give both ends of the quiet hours, or neither."))
        self.instance.muted = [rule.value for rule in self.offered if rule not in self.cleaned_data.get("rules", ())]

    @property
    def destination(self) -> list[forms.BoundField]:
        return [self[name] for name in ("name", "email", "address", "secret", "unsigned") if name in self.fields]

    @property
    def times(self) -> list[forms.BoundField]:
        return [self[name] for name in ("digest_time", "quiet_from", "quiet_until")]


class OwnMailForm(ChoicesForm):
    email = forms.EmailField(label=_("My e-mail address"), required=False, max_length=254)

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial["email"] = self.instance.user.email
        self.fields["active"].label = _("Send me alerts by e-mail")


class ChannelForm(ChoicesForm):
    class Meta(ChoicesForm.Meta):
        fields = ["name", *ChoicesForm.Meta.fields]

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        channel = self.instance
        self.kind = kind = kinds()[channel.kind]
        if kind.by_mail:
            self.fields["address"] = forms.EmailField(
                label=_("E-mail"), help_text=kind.address_help, initial=channel.address, max_length=254
            )
        else:
            self.fields["address"] = _secret_field(
                _("Webhook address"), kind.address_help, saved=bool(channel.address), required=True
            )
        if kind.secret_help:
            self.fields["secret"] = _secret_field(
                _("Signing secret"), kind.secret_help, saved=bool(channel.secret), required=kind.needs_secret
            )
        if channel.secret and not kind.needs_secret:
            self.fields["unsigned"] = forms.BooleanField(label=_("Forget the signing secret"), required=False)

    def clean_address(self) -> str:
        address: str = self.cleaned_data["address"] or self.instance.address
        if not self.kind.by_mail:
            try:
                check_url(address)
            except OutboundError as refusal:
                raise forms.ValidationError(str(refusal)) from None
        if Channel.objects.filter(address=address).exclude(pk=self.instance.pk).exists():  # it would share one rate
            raise forms.ValidationError(_("Another channel already sends to this address."))
        return address

    def clean(self) -> None:
        super().clean()
        channel, given = self.instance, self.cleaned_data
        channel.address = given.get("address", channel.address)
        channel.secret = given.get("secret") or ("" if given.get("unsigned") else channel.secret)


class MailServerForm(forms.Form):
    host = forms.RegexField(r"^[\w.:-]+$", label=_("SMTP server"), max_length=253, help_text="smtp.example.edu.cn")
    port = forms.IntegerField(label=_("Port"), min_value=1, max_value=65535, initial=465)
    security = forms.ChoiceField(
        label=_("Encryption"),
        choices=[("ssl", "SSL/TLS (465)"), ("starttls", "STARTTLS (587)"), ("none", _("None: for an intranet relay"))],
    )
    sender = forms.EmailField(label=_("Sender's address"))
    username = forms.CharField(label=_("Mail account"), required=False, max_length=254)

    def __init__(self, *args: Any, saved: dict[str, Any], **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        self.initial = {name: value for name, value in saved.items() if name != "password"}
        self.saved = saved
        self.fields["password"] = _secret_field(
            _("Password or authorisation code"), "", saved=bool(saved.get("password")), required=False
        )

    def clean(self) -> None:
        """The saved password goes only to the server that it was typed in for."""
        given = self.cleaned_data
        if self.errors or given["password"] or not given["username"]:
            return
        if all(given[name] == self.saved.get(name) for name in ("host", "port", "security", "username")):
            given["password"] = self.saved["password"]
        else:
            self.add_error("password", _("Enter the password for this server and account."))


class PolicyForm(forms.Form):
    fresh_days = forms.IntegerField(
        label=_("Days for which a post is news"),
        help_text=_("Older posts raise no alert, so importing an archive causes no flood."),
        min_value=1,
        max_value=90,
    )
    quiet_days = forms.IntegerField(
        label=_("Days without a post that make an event quiet"),
        help_text=_("A post after such a gap raises an alert again."),
        min_value=2,
        max_value=3650,
    )
    escalate_minutes = forms.IntegerField(
        label=_("Minutes until a red alert is repeated"),
        help_text=_("The gap then doubles, up to four hours, until someone acknowledges it."),
        min_value=1,
        max_value=1440,
    )
