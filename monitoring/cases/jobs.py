"""Cases queue no job, since every manager sees the list of jobs."""

from django.utils.translation import gettext_lazy as _

from monitoring.cases import reminders
from monitoring.jobs.registry import chore


@chore("deadlines", _("Check the deadlines of cases"), seconds=600)
def check_deadlines() -> None:
    reminders.remind_all()
