from typing import Any

from django.apps import AppConfig

from monitoring.events.signals import event_changed


def _follow_decisions(event: Any, **kwargs: Any) -> None:
    from annotation.labelling import decisions

    decisions.follow_event(event)


class AnnotationConfig(AppConfig):
    name = "annotation"

    def ready(self) -> None:
        event_changed.connect(_follow_decisions)
