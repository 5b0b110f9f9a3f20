"""The one-time link that makes the first admin. It works only while there is none."""

from django.urls import reverse
from django.utils.crypto import constant_time_compare, salted_hmac

from monitoring.accounts.models import Role, User


def needed() -> bool:
    """The last admin cannot be disabled or demoted, so once this is false it stays so."""
    return not User.objects.filter(role=Role.ADMIN).exists()


def _token() -> str:
    return salted_hmac("first admin", "", algorithm="sha256").hexdigest()[:32]


def setup_path() -> str | None:
    return reverse("accounts:setup", args=[_token()]) if needed() else None


def accepts(token: str) -> bool:
    return constant_time_compare(token, _token()) and needed()
