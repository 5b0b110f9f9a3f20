import pytest

from monitoring.accounts.models import Role, User
from tests.cases.steps import opened
from tests.events.helpers import event_of
from tests.fiction import POSTS, load


@pytest.fixture
def colleague(db):
    return User.objects.create(username="colleague", role=Role.MANAGER)


@pytest.fixture
def event(db):
    load(POSTS)
    return event_of("a1")


@pytest.fixture
def case(manager):
    return opened(manager)
