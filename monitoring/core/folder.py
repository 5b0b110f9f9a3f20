"""Whether this process has the server's data folder, which holds the secret key, the models and the uploads."""

from django.conf import settings
from django.utils.crypto import salted_hmac
from django.utils.translation import gettext as _

from monitoring.core import preferences
from monitoring.core.errors import PortalError


def _mark() -> str:
    return salted_hmac("data folder", "", algorithm="sha256").hexdigest()


def declare() -> None:
    preferences.put("data_folder", _mark())


def require_servers() -> None:
    if preferences.get("data_folder", _mark()) != _mark():
        message = _(
            "%(folder)s is not the server's data folder. Mount that folder on this host and name it in PORTAL_DATA_DIR."
        )
        raise PortalError(message % {"folder": settings.DATA_DIR})
