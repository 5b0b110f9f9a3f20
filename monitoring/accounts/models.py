from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.db import models
from django.utils.translation import gettext_lazy as _


class Role(models.TextChoices):
    ADMIN = "admin", _("Admin")
    MANAGER = "manager", _("Manager")
    ANNOTATOR = "annotator", _("Annotator")


class User(AbstractBaseUser):
    """Users are disabled, never deleted, so that every decision keeps its author."""

    username = models.CharField(_("User name"), max_length=150, unique=True, validators=[UnicodeUsernameValidator()])
    role = models.CharField(_("Role"), max_length=10, choices=Role, default=Role.MANAGER)
    email = models.EmailField(_("E-mail"), blank=True)
    is_active = models.BooleanField(_("May sign in"), default=True)

    objects = BaseUserManager["User"]()
    USERNAME_FIELD = "username"

    @property
    def is_admin(self) -> bool:
        return self.role == Role.ADMIN

    @property
    def is_manager(self) -> bool:
        """Admins may do all that managers may."""
        return self.role in (Role.ADMIN, Role.MANAGER)


def officers() -> models.QuerySet[User]:
    """The managers and admins who may sign in: those who get alerts, and can be members of a case."""
    return User.objects.filter(is_active=True, role__in=[Role.ADMIN, Role.MANAGER]).order_by("username")


class Token(models.Model):
    """Lets a program act as its user. Only a hash of the key is kept."""

    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(_("What it is for"), max_length=100)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)
    revoked_at = models.DateTimeField(null=True)
