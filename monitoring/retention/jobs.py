from typing import Any

from django.urls import reverse
from django.utils.translation import gettext_lazy as _

from mlcore.progress import Progress
from monitoring.jobs.registry import chore, handler
from monitoring.jobs.services import enqueue_once
from monitoring.retention import services


@handler("retention", _("Remove old posts"))
def remove_old_posts(progress: Progress) -> dict[str, Any]:
    return {"removed": services.remove_expired(progress), "url": reverse("retention:index")}


@chore("retention", _("Start the daily removal of old posts"), seconds=3600)
def start_when_due() -> None:
    if services.is_due():
        enqueue_once("retention")
