"""Brings the database up to this release before any command uses it."""

import pkgutil
from pathlib import Path

from django.apps import apps
from django.core.management import call_command
from django.db import connection
from django.db.migrations.recorder import MigrationRecorder
from django.utils.translation import gettext as _

from monitoring.core.database import exclusive
from monitoring.core.errors import PortalError


class NewerData(PortalError):
    def __init__(self) -> None:
        super().__init__(_("This data was written by a newer release of the portal. Upgrade to open it."))


def shipped() -> set[tuple[str, str]]:
    """Read from file names: importing every migration would slow down each command."""
    return {
        (app.label, module.name)
        for app in apps.get_app_configs()
        for module in pkgutil.iter_modules([str(Path(app.path, "migrations"))])
    }


def migrate() -> None:
    wanted = shipped()
    with exclusive("migrate"):
        applied = set(MigrationRecorder(connection).applied_migrations())
        if applied - wanted:
            raise NewerData
        if applied == wanted:
            return
        if applied:
            from monitoring.upkeep import backup

            backup.write(backup.dated("before-upgrade"))
        call_command("migrate", verbosity=0, skip_checks=True)
