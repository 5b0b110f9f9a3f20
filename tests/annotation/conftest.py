import pytest
from threadpoolctl import threadpool_limits

from monitoring.accounts.models import Role, User


@pytest.fixture
def colleague(db):
    return User.objects.create(username="colleague", role=Role.ANNOTATOR)


@pytest.fixture(autouse=True)
def _one_thread():
    """On sets this small, threads spend their time waiting for each other."""
    with threadpool_limits(1):
        yield
