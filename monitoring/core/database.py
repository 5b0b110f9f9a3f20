"""The few things that SQLite and PostgreSQL do differently."""

import zlib
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, suppress
from itertools import chain, islice
from typing import Any, TypeVar

import orjson
from django.conf import settings
from django.db import Error, connection
from django.db.models.expressions import RawSQL

T = TypeVar("T")

_SQLITE_PARAMETERS = 32_000


class Busy(Exception):
    """Someone else holds the lock."""


def is_postgres() -> bool:
    return connection.vendor == "postgresql"


@contextmanager
def exclusive(name: str, *, wait: bool = True) -> Iterator[None]:
    """A lock across threads, processes and (on PostgreSQL) hosts, freed if its holder dies.

    It is not re-entrant. Take it outside transactions: its holder may be waiting for SQLite's one writer.
    """
    if is_postgres():
        key = zlib.crc32(name.encode())
        with connection.cursor() as cursor:
            cursor.execute(f"SELECT pg_{'' if wait else 'try_'}advisory_lock(%s)", [key])
            if cursor.fetchone()[0] is False:
                raise Busy(name)
        try:
            yield
        finally:
            with suppress(Error), connection.cursor() as cursor:  # a lost connection has freed it already
                cursor.execute("SELECT pg_advisory_unlock(%s)", [key])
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
    mark = "%s" if is_postgres() else "?"
    statement = f"UPDATE {table} SET {', '.join(f'{column} = {mark}' for column in columns)} WHERE id = {mark}"
    with connection.cursor() as cursor, connection.wrap_database_errors:
        if is_postgres():
            from psycopg2.extras import execute_batch

            execute_batch(cursor.cursor, statement, rows, page_size=2000)
        else:
            connection.connection.executemany(statement, rows)
