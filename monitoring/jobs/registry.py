"""Declare background work in an app's `jobs.py`, with `@handler` or `@chore`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeVar

from django.utils.module_loading import autodiscover_modules

F = TypeVar("F", bound=Callable[..., Any])


@dataclass(frozen=True)
class Handler:
    run: Callable[..., Any]
    title: Any
    queue: str
    cancellable: bool
    helper: bool = False
    runs_here: Callable[[Any], bool] = lambda job: True


@dataclass(frozen=True)
class Recurring:
    run: Callable[[], None]
    title: Any
    seconds: float


_handlers: dict[str, Handler] = {}
_chores: dict[str, Recurring] = {}


def handler(
    kind: str,
    title: Any,
    *,
    queue: str = "jobs",
    cancellable: bool = True,
    helper: bool = False,
    runs_here: Callable[[Any], bool] = lambda job: True,
) -> Callable[[F], F]:
    """Register `run(progress, **params)`, which gets a process of its own and may be run again after a crash.

    It returns JSON. A `url` in that is where the job's page then leads. Only an idle worker takes a `helper` (see
    `sharing`), and a worker leaves a job to others unless `runs_here(job)`.
    """

    def register(run: F) -> F:
        _handlers[kind] = Handler(run, title, queue, cancellable, helper, runs_here)
        return run

    return register


def chore(name: str, title: Any, *, seconds: float) -> Callable[[F], F]:
    """Register quick recurring work. It runs in the worker itself, and never beside another run of its own."""

    def register(run: F) -> F:
        _chores[name] = Recurring(run, title, seconds)
        return run

    return register


@cache
def _discover() -> None:
    autodiscover_modules("jobs")


def handlers() -> dict[str, Handler]:
    _discover()
    return _handlers


def handler_for(kind: str) -> Handler:
    """A command that has imported its own job need not load every other app's."""
    return _handlers.get(kind) or handlers()[kind]


def chores() -> dict[str, Recurring]:
    _discover()
    return _chores
