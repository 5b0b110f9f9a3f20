import socket

import pytest
from django.db import transaction
from django.test import Client

from monitoring.accounts import tokens
from tests.security.world import build
from tests.servers import web_server


@pytest.fixture
def web(monkeypatch):
    """The test's own server. Whatever a form is given, this process can reach no other."""
    with web_server() as server:
        own, resolve, connect = ("127.0.0.1", server.server_port), socket.getaddrinfo, socket.socket.connect

        def only_own(host, port):
            if (host, int(port or 0)) != own:
                raise socket.gaierror("not this test's server")

        monkeypatch.setattr(socket, "getaddrinfo", lambda *a, **k: only_own(*a[:2]) or resolve(*a, **k))
        monkeypatch.setattr(socket.socket, "connect", lambda self, to: only_own(*to[:2]) or connect(self, to))
        yield server


@pytest.fixture
def world(db, web, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    return build(web)


@pytest.fixture
def visitor(world):
    """`visitor(user)(method, path)` makes a request, with a session or for the API a token, and undoes its effects."""

    def as_user(user, **options):
        client = Client(raise_request_exception=False, **options)
        token = {"Authorization": f"Token {tokens.issue(user, 'test')}"} if user else {}
        if user:
            client.force_login(user, backend="django.contrib.auth.backends.ModelBackend")
        cookies = {name: cookie.value for name, cookie in client.cookies.items()}

        def request(method, path, *data, **more):
            client.cookies.load(cookies)
            with transaction.atomic():
                response = getattr(client, method)(path, *data, headers=token, **more)
                response.body = response.getvalue()
                transaction.set_rollback(True)
            for file, content in world.files.items():
                if not file.exists():
                    file.write_bytes(content)
            return response

        return request

    return as_user
