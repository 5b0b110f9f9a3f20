import gzip
import socket
import threading
import traceback

import pytest

from monitoring import outbound
from monitoring.outbound import OutboundError
from tests.servers import Answer, web_server


@pytest.fixture
def web():
    with web_server() as server:
        yield server


def test_fetch_follows_redirects_and_returns_any_status(web):
    web.script("/new", Answer("内容", headers={"ETag": "v1"}), Answer(status=304))
    url = web.script("/old", Answer(status=301, headers={"Location": "/new"}))
    reply = outbound.fetch(url)
    assert (reply.ok, reply.body.decode(), reply.headers["etag"], reply.url) == (True, "内容", "v1", web.url("/new"))
    assert outbound.fetch(url, {"If-None-Match": "v1"}).status == 304
    assert web.received[-1].headers["If-None-Match"] == "v1"


def test_post_goes_to_one_address_only(web):
    reply = outbound.post(web.script("/hook", Answer(status=307, headers={"Location": "/other"})), b"x")
    assert reply.status == 307
    assert [(request.path, request.body) for request in web.received] == [("/hook", b"x")]


def test_an_unlisted_private_host_is_refused_even_after_a_redirect(web):
    with web_server(listed=False) as inner:
        redirect = web.script("/", Answer(status=302, headers={"Location": inner.url("/")}))
        for url in (inner.url("/"), redirect, f"http://{web.host}@{inner.host}/"):
            with pytest.raises(OutboundError, match="PORTAL_ALLOWED_PRIVATE_HOSTS") as refusal:
                outbound.fetch(url)
            assert refusal.value.permanent
        assert not inner.received


@pytest.mark.parametrize(
    "address", ["10.1.2.3", "192.168.0.9", "169.254.7.7", "100.64.0.1", "fe80::1", "::ffff:10.0.0.1"]
)
def test_a_name_that_resolves_to_a_private_address_is_refused(monkeypatch, address):
    family, connected = socket.AF_INET6 if ":" in address else socket.AF_INET, []
    monkeypatch.setattr(socket, "getaddrinfo", lambda *a, **k: [(family, socket.SOCK_STREAM, 6, "", (address, 80))])
    monkeypatch.setattr(socket.socket, "connect", connected.append)
    with pytest.raises(OutboundError, match="private address"):
        outbound.fetch("http://feed.example/rss")
    assert not connected


@pytest.mark.parametrize("url", ["file:///notes.txt", "ftp://feed.example/", "http://", "http://[", "http://a:x/", ""])
def test_only_web_addresses(url, web):
    with pytest.raises(OutboundError, match="web address"):
        outbound.fetch(url)
    if url not in ("", "http://"):
        with pytest.raises(OutboundError, match="web address"):
            outbound.fetch(web.script("/", Answer(status=302, headers={"Location": url})))


def test_limits_of_size_and_redirects(web):
    packed = Answer(gzip.compress(bytes(3 * 1024**2)), headers={"Content-Encoding": "gzip"})
    assert len(outbound.fetch(web.script("/packed", packed)).body) == 3 * 1024**2
    with pytest.raises(OutboundError, match="larger than 1 MB"):
        outbound.fetch(web.url("/packed"), limit=1024**2)
    with pytest.raises(OutboundError, match="too many times"):
        outbound.fetch(web.script("/loop", Answer(status=302, headers={"Location": "/loop"})))
    with pytest.raises(OutboundError, match="cut short"):
        outbound.fetch(web.script("/short", Answer(b"half", headers={"Content-Length": 100})))


def test_a_reply_that_never_ends_meets_the_deadline(web):
    over = threading.Event()

    def trickle():
        while not over.wait(0.02):
            yield b"."

    with pytest.raises(OutboundError, match="in time"):
        outbound.fetch(web.script("/", Answer(trickle())), seconds=0.3)
    over.set()


def test_errors_never_show_the_key(settings):
    with socket.socket() as deaf:
        deaf.bind(("127.0.0.1", 0))
        host, key = f"127.0.0.1:{deaf.getsockname()[1]}", "s3cret"
        settings.ALLOWED_PRIVATE_HOSTS = [host]
        with pytest.raises(OutboundError, match="Could not connect") as failure:
            outbound.post(f"http://me:{key}@{host}/{key}?key={key}", b"")
    assert key not in "".join(traceback.format_exception(failure.value))
