from dataclasses import asdict

from django.conf import settings
from django.contrib import messages
from django.db import transaction
from django.http import Http404, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.utils.translation import get_language
from django.utils.translation import gettext as _
from django.views.decorators.debug import sensitive_post_parameters
from django.views.decorators.http import require_POST

from monitoring.accounts.access import ADMINS, MANAGERS, Request, allow
from monitoring.alerts import outbox, routing, services, timing
from monitoring.alerts.channels import kinds
from monitoring.alerts.forms import ChannelForm, MailServerForm, OwnMailForm, PolicyForm
from monitoring.alerts.models import Channel, Delivery
from monitoring.core import preferences
from monitoring.core.errors import PortalError
from monitoring.ui.forms import posted


def _language() -> str:
    return get_language() or settings.LANGUAGE_CODE


def _test(request: Request, channel: Channel) -> None:
    try:
        outbox.send_test(channel)
    except PortalError as error:
        messages.error(request, _("The test message was not sent. %(cause)s") % {"cause": error})
    else:
        messages.success(request, _("The test message was sent. Check that it arrived."))


def _after_saving(request: Request, channel: Channel) -> None:
    if "test" in request.POST:
        _test(request, channel)
    else:
        messages.success(request, _("The alert settings are saved."))


@allow(MANAGERS)
def own_mail(request: Request) -> HttpResponse:
    user = request.user
    channel = Channel.objects.filter(user=user).first() or Channel(user=user, kind="email", language=_language())
    form = OwnMailForm(posted(request), instance=channel)
    if form.is_valid():
        with transaction.atomic():
            user.email = form.cleaned_data["email"]
            user.save(update_fields=["email"])
            services.save_channel(channel)
        if "test" in request.POST and not user.email:
            raise PortalError(_("Give your e-mail address first."))
        channel.user = user
        _after_saving(request, channel)
        return redirect("alerts:own_mail")
    context = {"form": form, "channel": channel, "has_server": bool(preferences.get(routing.MAIL_SERVER))}
    return render(request, "alerts/own_mail.html", context)


@allow(ADMINS)
def overview(request: Request) -> HttpResponse:
    policy = PolicyForm(posted(request), initial=asdict(timing.policy()))
    if policy.is_valid():
        preferences.put(timing.POLICY, policy.cleaned_data)
        messages.success(request, _("The alert settings are saved."))
        return redirect("alerts:settings")
    server = preferences.get(routing.MAIL_SERVER, {})
    context = {
        "channels": [(row, kinds()[row.kind]) for row in Channel.objects.filter(user=None).order_by("pk")],
        "kinds": kinds().items(),
        "policy": policy,
        "server": {name: server[name] for name in ("host", "sender") if server},
        "link": preferences.absolute_url("/"),
    }
    return render(request, "alerts/settings.html", context)


def _shared(pk: int) -> Channel:
    return get_object_or_404(Channel, pk=pk, user=None)


def _edit(request: Request, channel: Channel) -> HttpResponse:
    form = ChannelForm(posted(request), instance=channel)
    if form.is_valid():
        services.save_channel(channel)
        _after_saving(request, channel)
        return redirect("alerts:settings")
    return render(request, "alerts/channel.html", {"form": form, "saved_as": channel.pk, "kind": form.kind.label})


@allow(ADMINS)
@sensitive_post_parameters()
def add_channel(request: Request, kind: str) -> HttpResponse:
    if kind not in kinds():
        raise Http404
    return _edit(request, Channel(kind=kind, name=str(kinds()[kind].label), language=_language()))


@allow(ADMINS)
@sensitive_post_parameters()
def edit_channel(request: Request, pk: int) -> HttpResponse:
    return _edit(request, _shared(pk))


@allow(ADMINS)
@require_POST
def test_channel(request: Request, pk: int) -> HttpResponse:
    _test(request, _shared(pk))
    return redirect("alerts:settings")


@allow(ADMINS)
@require_POST
def delete_channel(request: Request, pk: int) -> HttpResponse:
    services.delete_channel(_shared(pk))
    return redirect("alerts:settings")


@allow(ADMINS)
@sensitive_post_parameters()
def mail_server(request: Request) -> HttpResponse:
    saved = preferences.get(routing.MAIL_SERVER, {})
    if "forget" in request.POST:
        preferences.put(routing.MAIL_SERVER, {})
        return redirect("alerts:settings")
    form = MailServerForm(posted(request), saved=saved)
    if form.is_valid():
        preferences.put(routing.MAIL_SERVER, form.cleaned_data)
        services.retry(Delivery.objects.filter(channel__kind="email"))
        if "test" in request.POST and not request.user.email:
            raise PortalError(_("Saved. To test it, first give your own address under “My e-mail”."))
        _after_saving(request, routing.own_channel(request.user))
        return redirect("alerts:mail_server")
    return render(request, "alerts/mail_server.html", {"form": form, "is_saved": bool(saved)})
