"""Triggers that keep the log append-only, whatever code or client writes to the database.

They let an empty table be emptied, as a restore does before it fills it.
"""

from typing import Any

_REFUSAL = "'The audit log is append-only.'"
_INSTALL = {
    "sqlite": [
        f"CREATE TRIGGER audit_{name} BEFORE {when} BEGIN SELECT RAISE(ABORT, {_REFUSAL}); END"
        for name, when in {
            "update": "UPDATE ON audit_entry",
            "delete": "DELETE ON audit_entry",
            "replace": "INSERT ON audit_entry "
            "WHEN EXISTS (SELECT 1 FROM audit_entry WHERE id = NEW.id OR token = NEW.token)",
        }.items()
    ],
    "postgresql": [
        "CREATE OR REPLACE FUNCTION audit_refuse() RETURNS trigger LANGUAGE plpgsql AS $$ BEGIN "
        f"IF EXISTS (SELECT 1 FROM audit_entry) THEN RAISE EXCEPTION {_REFUSAL}; END IF; RETURN NULL; END $$",
        "CREATE TRIGGER audit_guard BEFORE UPDATE OR DELETE OR TRUNCATE ON audit_entry "
        "FOR EACH STATEMENT EXECUTE FUNCTION audit_refuse()",
    ],
}
_REMOVE = {
    "sqlite": [f"DROP TRIGGER audit_{name}" for name in ("update", "delete", "replace")],
    "postgresql": ["DROP TRIGGER audit_guard ON audit_entry"],
}


def _run(connection: Any, statements: dict[str, list[str]]) -> None:
    with connection.cursor() as cursor:
        for statement in statements[connection.vendor]:
            cursor.execute(statement)


def install(connection: Any) -> None:
    _run(connection, _INSTALL)


def remove(connection: Any) -> None:
    _run(connection, _REMOVE)
