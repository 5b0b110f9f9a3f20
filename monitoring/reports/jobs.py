from django.utils.translation import gettext_lazy as _

from monitoring.jobs.registry import chore
from monitoring.reports import schedule


@chore("reports", _("Make daily and weekly reports"), seconds=60)
def make_reports() -> None:
    schedule.make_due()
