"""Runs the portal's commands as real processes."""

import json
import os
import re
import socket
import subprocess
import sys
import time
import urllib.request
from pathlib import Path

MANAGE = Path(__file__).resolve().parents[1] / "manage.py"


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_for(condition, seconds=120):
    deadline = time.monotonic() + seconds
    while not (found := condition()):
        assert time.monotonic() < deadline, "waited too long"
        time.sleep(0.05)
    return found


class Portal:
    """On SQLite, unless `environment` says otherwise."""

    def __init__(self, folder, **environment):
        self.folder = Path(folder)
        inherited = {
            name: value for name, value in os.environ.items() if name not in ("DATABASE_URL", "DJANGO_SETTINGS_MODULE")
        }
        self.environment = inherited | {"PORTAL_DATA_DIR": str(folder), "LC_ALL": "C.UTF-8"} | environment
        self.started = []

    def __enter__(self):
        return self

    def __exit__(self, *_):
        for process in self.started:
            process.terminate()
            process.wait(30)

    def _command(self, arguments):
        return [sys.executable, str(MANAGE), *map(str, arguments)]

    def run(self, *arguments, check=True, input=""):
        done = subprocess.run(
            self._command(arguments), env=self.environment, capture_output=True, encoding="utf-8", input=input
        )
        assert not check or done.returncode == 0, done.stderr
        return done

    def json_lines(self, *arguments):
        return [json.loads(line) for line in self.run(*arguments).stdout.split("\n") if line]

    def start(self, *arguments, **options):
        self.started.append(subprocess.Popen(self._command(arguments), env=self.environment, **options))
        return self.started[-1]

    def healthy(self):
        try:
            with urllib.request.urlopen(f"{self.url}/healthz", timeout=10) as reply:
                return reply.status == 200
        except OSError:
            return False

    def serve(self, *, wait=True):
        port = free_port()
        self.url, self.log = f"http://127.0.0.1:{port}", self.folder.with_name(f"serve-{port}.log")
        with self.log.open("w") as log:
            server = self.start("serve", "--port", port, stderr=log)
        if wait:
            wait_for(lambda: self.healthy() or server.poll() is not None)
            assert server.poll() is None, self.log.read_text(encoding="utf-8")
        return server

    def setup_link(self):
        return re.search(r"http\S+/setup/\S+", self.log.read_text(encoding="utf-8"))[0]
