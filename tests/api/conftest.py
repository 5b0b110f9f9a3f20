import pytest
from rest_framework.test import APIClient

from monitoring.accounts import tokens


@pytest.fixture
def api_of():
    """`api_of(manager)` is a client that sends JSON with that user's token."""

    def with_token(user):
        client = APIClient(headers={"Authorization": f"Token {tokens.issue(user, 'test')}"})
        client.default_format = "json"
        return client

    return with_token
