import pytest

from tests.events.helpers import event_of
from tests.fiction import POSTS, load


@pytest.fixture
def event(db):
    load(POSTS)
    return event_of("a1")


@pytest.fixture
def other(event):
    return event_of("b1")
