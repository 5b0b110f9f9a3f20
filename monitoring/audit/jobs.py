from django.utils.translation import gettext_lazy as _

from monitoring.audit import spool
from monitoring.jobs.registry import chore


@chore("audit", _("Store waiting audit entries"), seconds=30)
def store_waiting() -> None:
    spool.drain()
