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


def _shipped() -> set[tuple[str, str]]:
    """Read from file names: importing every migration would slow down each command."""
    return {
        (app.label, module.name)
        for app in apps.get_app_configs()
        for module in pkgutil.iter_modules([str(Path(app.path, "migrations"))])
    }


def migrate() -> None:
    shipped = _shipped()
    with exclusive("migrate"):
        applied = set(MigrationRecorder(connection).applied_migrations())
        if applied - shipped:
            raise PortalError(_("This data was written by a newer release of the portal. Upgrade to open it."))
        if shipped - applied:
            call_command("migrate", verbosity=0, skip_checks=True)
