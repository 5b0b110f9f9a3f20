"""A new database is built from the models, and an upgraded one by migrations. They must come out alike."""

import sqlite3
from contextlib import closing

from tests.processes import Portal


def layout(folder):
    with closing(sqlite3.connect(folder / "portal.sqlite3")) as database:
        found = set(database.execute("SELECT app, name FROM django_migrations"))
        for kind, name, table in database.execute("SELECT type, name, tbl_name FROM sqlite_master").fetchall():
            if kind == "table":
                found |= {(table, *column[1:]) for column in database.execute(f"PRAGMA table_info({name})")}
            elif kind == "index":
                found.add((table, tuple(column[2] for column in database.execute(f"PRAGMA index_info({name})"))))
            else:
                found.add((kind, name))
        return found


def test_a_new_database_is_what_the_migrations_would_make(tmp_path):
    Portal(tmp_path / "created").run("export_posts")
    Portal(tmp_path / "migrated").run("migrate", "--skip-checks")
    assert layout(tmp_path / "created") == layout(tmp_path / "migrated")
