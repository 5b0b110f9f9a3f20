"""Web and mail servers on loopback, which record what they are sent."""

import email
import email.policy
import json
import socket
import threading
from collections import defaultdict, deque
from contextlib import contextmanager, suppress
from dataclasses import dataclass, field
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import parse_qsl, urlsplit

from aiosmtpd.controller import Controller
from django.test import override_settings


@dataclass
class Answer:
    """`body` is bytes, text, a dict (sent as JSON), or an iterator of bytes (streamed, with no length)."""

    body: object = b""
    status: int = 200
    headers: dict = field(default_factory=dict)


@dataclass
class Received:
    method: str
    path: str
    query: dict
    headers: object
    body: bytes

    @property
    def json(self):
        return json.loads(self.body)


class _Handler(BaseHTTPRequestHandler):
    def _respond(self):
        parts, sent = urlsplit(self.path), self.rfile.read(int(self.headers.get("Content-Length", 0)))
        answer = self.server.answer(
            Received(self.command, parts.path, dict(parse_qsl(parts.query)), self.headers, sent)
        )
        body = json.dumps(answer.body) if isinstance(answer.body, dict) else answer.body
        body = body.encode() if isinstance(body, str) else body
        length = {"Content-Length": len(body)} if isinstance(body, bytes) else {}
        with suppress(OSError):  # the client may have given up
            self.send_response(answer.status)
            for name, value in (length | answer.headers).items():
                self.send_header(name, str(value))
            self.end_headers()
            for piece in [body] if length else body:
                self.wfile.write(piece)

    do_GET = do_POST = _respond

    def log_message(self, *args):
        pass


class WebServer(ThreadingHTTPServer):
    def __init__(self):
        super().__init__(("127.0.0.1", 0), _Handler)
        self.host = f"127.0.0.1:{self.server_port}"
        self.received = []
        self._scripts = defaultdict(lambda: deque([Answer(status=404)]))

    def script(self, path, *answers):
        """Give these answers in turn, and the last for ever. Each may be a function of the request. Returns the URL."""
        self._scripts[path] = deque(answers)
        return self.url(path)

    def url(self, path):
        return f"http://{self.host}{path}"

    def at(self, path):
        return [request for request in self.received if request.path == path]

    def answer(self, request):
        self.received.append(request)
        script = self._scripts[request.path]
        answer = script.popleft() if len(script) > 1 else script[0]
        return answer(request) if callable(answer) else answer


@contextmanager
def web_server(*, listed=True):
    """`listed` lets this process reach it. A portal in other processes needs PORTAL_ALLOWED_PRIVATE_HOSTS=server.host."""
    with WebServer() as server, override_settings(**{"ALLOWED_PRIVATE_HOSTS": [server.host]} if listed else {}):
        threading.Thread(target=server.serve_forever, args=[0.01], daemon=True).start()
        try:
            yield server
        finally:
            server.shutdown()


class MailServer:
    """Put replies such as "451 try later" in `refusals` to have the next messages refused."""

    def __init__(self):
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.messages, self.refusals = [], deque()

    async def handle_DATA(self, server, session, envelope):
        if self.refusals:
            return self.refusals.popleft()
        self.messages.append(email.message_from_bytes(envelope.content, policy=email.policy.default))
        return "250 OK"

    def to(self, address):
        return [message for message in self.messages if address in message["To"]]


@contextmanager
def mail_server(**options):
    server = MailServer()
    controller = Controller(server, "127.0.0.1", server.port, server_hostname="localhost", ready_timeout=60, **options)
    controller.start()
    try:
        yield server
    finally:
        controller.stop()
