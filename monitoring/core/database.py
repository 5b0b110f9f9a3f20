"""The few things that SQLite and PostgreSQL do differently."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager, suppress
from itertools import chain, islice
from typing import Any, TypeVar

import orjson
from django.conf import settings
from django.db import Error, InterfaceError, OperationalError, connection
from django.db.models.expressions import RawSQL

T = TypeVar("T")

_SQLITE_PARAMETERS = 32_000


class Busy(Exception):
    """Someone else holds the lock."""


def is_postgres() -> bool:
    return connection.vendor == "postgresql"


def is_passing(error: BaseException) -> bool:
    """Whether trying again may well work: the server restarted or was out of reach, or others were in the way."""
    if not isinstance(error, OperationalError | InterfaceError):
        return False
    if not is_postgres():
        return getattr(error.__cause__, "sqlite_errorname", "").startswith("SQLITE_BUSY")
    code = getattr(error.__cause__, "pgcode", None)  # none if the server did not answer
    return code is None or code.startswith(("08", "40", "57P"))


@contextmanager
def _advisory(name: str, lock: str, unlock: str) -> Iterator[None]:
    key = zlib.crc32(name.encode())
    with connection.cursor() as cursor:
        cursor.execute(f"SELECT {lock}(%s)", [key])
        if cursor.fetchone()[0] is False:
            raise Busy(name)
    try:
        yield
    finally:
        with suppress(Error), connection.cursor() as cursor:  # a lost connection has freed it already
            cursor.execute(f"SELECT {unlock}(%s)", [key])


def shared(name: str) -> AbstractContextManager[None]:
    """Keeps out only the holder of `exclusive(name)`. On SQLite, which has one writer anyway, it is that lock."""
    if is_postgres():
        return _advisory(name, "pg_advisory_lock_shared", "pg_advisory_unlock_shared")
    return exclusive(name)


@contextmanager
def exclusive(name: str, *, wait: bool = True) -> Iterator[None]:
    """A lock across threads, processes and (on PostgreSQL) hosts, freed if its holder dies.

    It is not re-entrant. Take it outside transactions: its holder may be waiting for SQLite's one writer.
    """
    if is_postgres():
        with _advisory(name, "pg_advisory_lock" if wait else "pg_try_advisory_lock", "pg_advisory_unlock"):
            yield
        return
    from filelock import FileLock, Timeout

    lock = FileLock(settings.DATA_DIR / "locks" / name)
    try:
        lock.acquire(blocking=wait)
    except Timeout:
        raise Busy(name) from None
    try:
        yield
    finally:
        lock.release()


def among(numbers: Iterable[int]) -> RawSQL:
    """For `field__in=`, as one parameter: SQLite allows a query only so many."""
    if is_postgres():
        return RawSQL("SELECT unnest(%s::bigint[])", [list(numbers)])
    return RawSQL("SELECT value FROM json_each(%s)", [orjson.dumps(list(numbers)).decode()])


def chunks(items: Iterable[T], size: int) -> Iterator[list[T]]:
    iterator = iter(items)
    while chunk := list(islice(iterator, size)):
        yield chunk


def insert_rows(table: str, columns: Sequence[str], rows: Iterable[Sequence[Any]], *, skip_conflicts: bool) -> None:
    """Insert plain tuples, many times faster than building model objects."""
    head = f"INSERT INTO {table} ({', '.join(columns)}) VALUES"
    tail = " ON CONFLICT DO NOTHING" if skip_conflicts else ""
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if is_postgres():
            from psycopg2.extras import execute_values

            execute_values(cursor.cursor, f"{head} %s{tail}", rows, page_size=2000)
        else:
            # Many rows a statement: SQLite then works for long stretches without Python's lock.
            one = f"({','.join('?' * len(columns))})"
            for chunk in chunks(rows, _SQLITE_PARAMETERS // len(columns)):
                statement = f"{head} {','.join([one] * len(chunk))}{tail}"
                connection.connection.execute(statement, list(chain.from_iterable(chunk)))


def update_rows(table: str, columns: Sequence[str], rows: Iterable[Sequence[Any]]) -> None:
    """Set `columns` from plain tuples, each ending in the row's id."""
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if not is_postgres():
            values = ", ".join(f"{column} = ?" for column in columns)
            connection.connection.executemany(f"UPDATE {table} SET {values} WHERE id = ?", rows)
            return
        cursor.execute("SELECT attname, atttypid::regtype FROM pg_attribute WHERE attrelid = %s::regclass", [table])
        types = dict(cursor.fetchall())
        values = ", ".join(f"{column} = (given->>{at})::{types[column]}" for at, column in enumerate(columns))
        source = "jsonb_array_elements(%s::jsonb) AS given WHERE id = (given->>-1)::bigint"
        for chunk in chunks(rows, 10_000):
            cursor.execute(f"UPDATE {table} SET {values} FROM {source}", [orjson.dumps(chunk).decode()])
