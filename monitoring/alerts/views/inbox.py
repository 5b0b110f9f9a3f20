from django.db.models import Q
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.http import require_POST

from monitoring.accounts.access import MANAGERS, Request, allow, back
from monitoring.alerts import services
from monitoring.alerts.forms import AlertFilter
from monitoring.alerts.models import Alert, Channel, Delivery, Receipt
from monitoring.ui.paging import page_of


@allow(MANAGERS)
def inbox(request: Request) -> HttpResponse:
    form, mine = AlertFilter(request.GET), Alert.objects.visible_to(request.user)
    shown = mine.select_related("event__merged_into", "acknowledged_by").order_by("-pk")
    page = page_of(request, form.narrow(shown))
    context = {
        "form": form,
        "page": page,
        "unread": services.mark_read(list(page), request.user),
        "reachable": Channel.objects.filter(Q(user=None) | Q(user=request.user), active=True).exists(),
    }
    return render(request, "alerts/inbox.html", context)


@allow(MANAGERS)
def detail(request: Request, pk: int) -> HttpResponse:
    alert = get_object_or_404(Alert.objects.visible_to(request.user), pk=pk)
    services.mark_read([alert], request.user)
    return render(
        request, "alerts/detail.html", {"alert": alert, "page": page_of(request, alert.deliveries.order_by("-pk"))}
    )


@allow(MANAGERS)
@require_POST
def acknowledge(request: Request, pk: int) -> HttpResponse:
    alerts = Alert.objects.visible_to(request.user).filter(pk=pk)
    services.mark_read([get_object_or_404(alerts)], request.user)
    services.acknowledge(alerts, request.user)
    return back(request)


@allow(MANAGERS)
@require_POST
def read_all(request: Request) -> HttpResponse:
    Receipt.objects.filter(user=request.user, read=False).update(read=True)
    return back(request)


@allow(MANAGERS)
def log(request: Request) -> HttpResponse:
    rows = Delivery.objects.visible_to(request.user).select_related("alert").order_by("-pk")
    unsent = rows.filter(state__in=[Delivery.State.WAITING, Delivery.State.FAILED])
    only_unsent = request.GET.get("state") == "unsent"
    context = {
        "page": page_of(request, unsent if only_unsent else rows),
        "only_unsent": only_unsent,
        "stuck": unsent.exclude(error="").exists(),
    }
    return render(request, "alerts/log.html", context)


@allow(MANAGERS)
@require_POST
def retry(request: Request) -> HttpResponse:
    services.retry(Delivery.objects.visible_to(request.user))
    return back(request)
