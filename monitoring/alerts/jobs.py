from django.utils.translation import gettext_lazy as _

from monitoring.alerts import escalation, outbox
from monitoring.jobs.registry import chore


@chore("outbox", _("Send alerts"), seconds=1)
def send_alerts() -> None:
    outbox.dispatch()


@chore("escalation", _("Repeat red alerts that nobody has acknowledged"), seconds=15)
def escalate() -> None:
    escalation.escalate()
