from typing import Any

from django.apps import AppConfig
from django.contrib.auth import signals
from django.utils.translation import gettext_noop


def _session_changed(signal: Any, user: Any, **_: Any) -> None:
    from monitoring.audit import log

    if user:
        what = gettext_noop("Sign in") if signal is signals.user_logged_in else gettext_noop("Sign out")
        log.record(user, log.Action.SESSION, what)


class AuditConfig(AppConfig):
    name = "monitoring.audit"

    def ready(self) -> None:
        signals.user_logged_in.connect(_session_changed)
        signals.user_logged_out.connect(_session_changed)
