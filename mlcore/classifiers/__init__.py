"""Screening methods behind one estimator interface. Importing this package loads no learning library."""

from pathlib import Path
from typing import Any

from mlcore import store
from mlcore.classifiers.base import Classifier, TooFewLabels
from mlcore.classifiers.registry import DEFAULT, METHODS, Method
from mlcore.classifiers.settings import BadSetting, Setting, Value

__all__ = [
    "DEFAULT",
    "METHODS",
    "BadSetting",
    "Classifier",
    "Method",
    "Setting",
    "TooFewLabels",
    "create",
    "load",
    "restore",
]


def create(name: str = DEFAULT, /, **settings: Value) -> Classifier:
    """An untrained classifier. Raises `BadSetting` for an unknown method or a setting that it cannot take."""
    if name not in METHODS:
        raise BadSetting("method", "unknown", f"There is no method {name!r}; choose from {', '.join(METHODS)}.")
    method = METHODS[name]
    method.check(settings)
    if not method.available:
        raise BadSetting("method", "unknown", f"{name} needs the {method.requires} package, which is not installed.")
    return method.estimator()(**settings)


def restore(header: dict[str, Any], arrays: store.Arrays) -> Classifier:
    classifier = create(header["method"], **header["settings"])
    classifier.threshold = header["threshold"]
    classifier._restore(header["state"], arrays)
    return classifier


def load(path: Path) -> Classifier:
    """A trained classifier from the file that its `save` wrote."""
    try:
        return restore(*store.load(path))
    except (KeyError, BadSetting) as error:
        raise store.ModelFileError(f"The model file {path.name} holds no usable classifier: {error}") from error
