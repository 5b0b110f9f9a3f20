"""Brings the database up to this release before any command uses it."""

import pkgutil
from importlib import import_module
from pathlib import Path

from django.apps import apps
from django.core.management import call_command
from django.db import connection
from django.db.migrations import RunPython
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


def create(migrations: set[tuple[str, str]]) -> None:
    """Build an empty database straight from the models, much faster than by replaying their history.

    Only steps marked `hints={"schema": True}` are run too: those that make what a model cannot describe.
    """
    with connection.schema_editor() as editor:
        editor.create_model(MigrationRecorder.Migration)
        for model in apps.get_models():
            editor.create_model(model)
        for label, name in sorted(migrations):
            package = apps.get_app_config(label).name
            for step in import_module(f"{package}.migrations.{name}").Migration.operations:
                if isinstance(step, RunPython) and step.hints.get("schema"):
                    step.code(apps, editor)  # type: ignore[arg-type]
        rows = (MigrationRecorder.Migration(app=label, name=name) for label, name in sorted(migrations))
        MigrationRecorder.Migration.objects.bulk_create(rows)


def migrate() -> None:
    wanted = shipped()
    with exclusive("migrate"):
        applied = set(MigrationRecorder(connection).applied_migrations())
        if applied - wanted:
            raise NewerData
        if applied == wanted:
            return
        if not connection.introspection.table_names():
            create(wanted)
            return
        if applied:
            from monitoring.upkeep import backup

            backup.write(backup.dated("before-upgrade"))
        call_command("migrate", verbosity=0, skip_checks=True)
