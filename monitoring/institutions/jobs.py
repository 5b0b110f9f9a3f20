from typing import Any

from django.conf import settings
from django.urls import reverse
from django.utils.translation import gettext
from django.utils.translation import gettext_lazy as _

from mlcore.progress import Progress
from monitoring.core.errors import PortalError
from monitoring.institutions.models import Entry
from monitoring.institutions.registers import import_register
from monitoring.jobs.registry import handler
from monitoring.jobs.services import Cancelled


@handler("register", _("Import a register of institutions"))
def run_import(progress: Progress, path: str, source: str, worldwide: bool) -> dict[str, Any]:
    """The upload stays only for a failure that trying again may cure."""
    upload = settings.DATA_DIR / path
    if not upload.exists():
        raise PortalError(gettext("The file is no longer here. Upload it again."))
    try:
        count = import_register(upload, Entry.Source(source), progress, worldwide=worldwide)
    except (PortalError, Cancelled):
        upload.unlink()
        raise
    upload.unlink()
    return {"url": reverse("institutions:registers"), "institutions": count}
