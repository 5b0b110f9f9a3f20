"""Each module has `check(address)`, for the form, and `collect(source)`. Both refuse with `PortalError`."""

from importlib import import_module
from types import ModuleType


def module_of(kind: str) -> ModuleType:
    return import_module(f"{__name__}.{kind}")
