"""Checks a backup, and puts it in place of the present data."""

import hashlib
import os
import shutil
import zipfile
import zlib
from pathlib import Path
from typing import Any

import orjson
from django.conf import settings
from django.db import connection
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from monitoring.audit import log
from monitoring.core import schema
from monitoring.core.database import exclusive
from monitoring.core.errors import PortalError
from monitoring.jobs.health import worker_is_up
from monitoring.posts import search
from monitoring.upkeep import backup, tables

_SIGNS_OF_USE = ("accounts_user", "posts_post", "cases_case")


def _target(name: str) -> Path:
    return Path(os.path.normpath(settings.DATA_DIR / name.partition("/")[2]))


def verify(path: Path) -> dict[str, Any]:
    """The archive's manifest, once every part has matched its checksum."""
    try:
        with zipfile.ZipFile(path) as archive:
            manifest = orjson.loads(archive.read(backup.MANIFEST))
            if manifest["format"] > backup.FORMAT:
                raise schema.NewerData
            manifest["migrations"] = list(map(tuple, manifest["migrations"]))
            if set(manifest["migrations"]) - schema.shipped():
                raise schema.NewerData
            for name, digest in manifest["sha256"].items():
                with archive.open(name) as member:
                    actual = hashlib.file_digest(member, "sha256").hexdigest()  # type: ignore[call-overload]
                if actual != digest or not _target(name).is_relative_to(settings.DATA_DIR):
                    raise ValueError(name)
    except (zipfile.BadZipFile, zlib.error, EOFError, KeyError, TypeError, ValueError) as error:
        raise PortalError(_("%(name)s is damaged, or is not a backup of this portal.") % {"name": path.name}) from error
    return manifest


def holds_data() -> bool:
    with connection.cursor() as cursor:
        for name in set(_SIGNS_OF_USE) & set(connection.introspection.table_names()):
            cursor.execute(f"SELECT 1 FROM {name} LIMIT 1")
            if cursor.fetchone():
                return True
    return False


def _extract(archive: zipfile.ZipFile, name: str) -> None:
    target = _target(name)
    target.parent.mkdir(parents=True, exist_ok=True)
    unfinished = target.with_name(f"{target.name}.partial")
    unfinished.touch(mode=0o600)
    with archive.open(name) as member, unfinished.open("wb") as file:
        shutil.copyfileobj(member, file)
    unfinished.replace(target)


def restore(path: Path, manifest: dict[str, Any]) -> Path | None:
    """Restore a verified archive. Returns a backup of the data that it replaced, if there was any."""
    if "jobs_worker" in connection.introspection.table_names() and worker_is_up():
        raise PortalError(_("Stop the portal and its workers before restoring."))
    replaced = backup.write(backup.dated("before-restore")) if holds_data() else None
    with exclusive("migrate"), zipfile.ZipFile(path) as archive, tables.rebuilt(manifest["migrations"]):
        for table in tables.tables_at(manifest["migrations"]):
            name = f"tables/{table._meta.db_table}.jsonl"
            with archive.open(name) as lines:
                tables.load(table, manifest["columns"][name], lines)
        search.index_all()
        for name in manifest["sha256"]:
            if name.startswith("files/"):
                _extract(archive, name)
    schema.migrate()
    # The audit log has gone back in time too, and must show it.
    detail = f"{path} · {manifest['made_at']}" + f" · {replaced}" * bool(replaced)
    log.record(None, log.Action.CHANGE, gettext_noop("Backup restored"), detail)
    return replaced
