import pytest
from django.utils import translation

from monitoring.watchlists import services as watchlist
from tests.events.helpers import event_of
from tests.fiction import POSTS, load, run_jobs


@pytest.fixture(autouse=True)
def _chinese(_english):
    with translation.override("zh-hans"):
        yield


@pytest.fixture
def ours(db):
    """The event about the watched university. Another, elsewhere, shares its week."""
    watchlist.save(["东岭大学"])
    load(POSTS)
    run_jobs()
    return event_of("a1")
