"""What an admin may set about labelling and retraining."""

from typing import Any

from monitoring.core import preferences

DEFAULTS = {"second_share": 0, "show_scores": False, "guideline_note": "", "retrain_days": 0, "encoder": False}
_KEY = "learning"


def current() -> dict[str, Any]:
    return DEFAULTS | preferences.get(_KEY, {})


def change(**values: Any) -> None:
    preferences.put(_KEY, current() | values)
