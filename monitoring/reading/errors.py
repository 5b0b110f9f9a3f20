"""Why a file cannot be read. Each message is one sentence for the user, in their language."""

from django.utils.translation import gettext as _

from monitoring.core.errors import PortalError


class ReadError(PortalError):
    """The file as a whole cannot be read, so nothing from it should be kept."""


class EmptyFileError(ReadError):
    """The file holds no rows: a fault in an upload, but normal for a quiet feed."""

    def __init__(self, message: str = "") -> None:
        super().__init__(message or _("The file is empty: it holds no rows to read."))


class TextColumnError(ReadError):
    """No column is known to hold the text. The user can settle that by choosing one."""


class DateOrderError(ReadError):
    """Dates such as 01/02/2024 can be read two ways. The user can settle that by giving the order."""
