from django.contrib.auth import password_validation
from django.utils.translation import gettext as _


class MinimumLengthValidator(password_validation.MinimumLengthValidator):
    """Django ships no Chinese for its own message."""

    def get_error_message(self) -> str:
        return _("This password is too short. It must contain at least %(length)d characters.") % {
            "length": self.min_length
        }
