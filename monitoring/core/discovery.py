"""Finds the kinds of something, so that adding one takes a single file."""

import pkgutil
from importlib import import_module
from typing import Any


def kinds_in(package: str) -> dict[str, Any]:
    """The `KIND` of each public module of the package, by the module's name."""
    names = (module.name for module in pkgutil.iter_modules(import_module(package).__path__))
    return {name: import_module(f"{package}.{name}").KIND for name in names if not name.startswith("_")}
