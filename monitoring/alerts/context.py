"""What every page may show of alerts. Nothing is looked up unless a template asks for it."""

from typing import Any

from django.http import HttpRequest

from monitoring.accounts.models import User
from monitoring.alerts.models import Alert, Receipt


def alerts(request: HttpRequest) -> dict[str, Any]:
    user = getattr(request, "user", None)
    if not isinstance(user, User) or not user.is_manager:
        return {}
    return {
        "unread_alerts": Receipt.objects.filter(user=user, read=False).count,
        "red_alerts": Alert.objects.visible_to(user).unacknowledged().order_by("-pk")[:3],
    }
