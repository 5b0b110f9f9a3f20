from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from mlcore.progress import Progress
from monitoring.jobs.registry import chore, handler
from monitoring.jobs.services import enqueue_once
from monitoring.upkeep import schedule


@handler("backup", _("Back up"), cancellable=False)
def back_up(progress: Progress) -> dict[str, str]:
    schedule.make()
    return {"url": reverse("upkeep:backups")}


@chore("backups", _("Start regular backups"), seconds=600)
def start_when_due() -> None:
    if schedule.is_due():
        enqueue_once("backup")
