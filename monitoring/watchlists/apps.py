from typing import Any

from django.apps import AppConfig


def _posts_arrived(origin: Any, **_: Any) -> None:
    from monitoring.watchlists.current import edition

    if edition():
        from monitoring.watchlists.nominating import nominate_among

        nominate_among(origin.posts.all())


def _event_summarised(event: Any, mentions: Any, **_: Any) -> None:
    from monitoring.watchlists.hits import mark

    mark(event, mentions)


class WatchlistsConfig(AppConfig):
    name = "monitoring.watchlists"

    def ready(self) -> None:
        from monitoring.events.signals import event_summarised
        from monitoring.imports.signals import posts_arrived

        posts_arrived.connect(_posts_arrived)
        event_summarised.connect(_event_summarised)
