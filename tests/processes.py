"""Runs the portal's commands as real processes."""

import json
import os
import re
import socket
import sqlite3
import subprocess
import sys
import time
import urllib.request
from contextlib import closing, suppress
from pathlib import Path

import psutil
import psycopg2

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


def is_alive(process):
    try:
        return process.status() != psutil.STATUS_ZOMBIE
    except psutil.NoSuchProcess:
        return False


def kill(process, *, children=False):
    """As `kill -9` does, to a process that a test started or to one of its descendants."""
    with suppress(psutil.NoSuchProcess):
        found = psutil.Process(process.pid)
        victims = [found, *(found.children(recursive=True) if children else [])]
        for victim in victims:
            with suppress(psutil.NoSuchProcess):
                victim.kill()
        wait_for(lambda: not any(map(is_alive, victims)))


class Portal:
    """On SQLite, unless `environment` says otherwise."""

    program = (sys.executable, str(MANAGE))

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
        return [*self.program, *map(str, arguments)]

    def run(self, *arguments, check=True, input=""):
        done = subprocess.run(
            self._command(arguments), env=self.environment, capture_output=True, encoding="utf-8", input=input
        )
        assert not check or done.returncode == 0, done.stderr
        return done

    def json_lines(self, *arguments):
        return [json.loads(line) for line in self.run(*arguments).stdout.split("\n") if line]

    def python(self, code):
        """Run code inside the portal, and return what it prints."""
        return self.run("shell", "--no-imports", "-c", code).stdout.strip()

    def sql(self, statement):
        """Quick enough to poll with."""
        if url := self.environment.get("DATABASE_URL"):
            connection = psycopg2.connect(url)
        else:
            connection = sqlite3.connect(self.folder / "portal.sqlite3", timeout=120)
        with closing(connection), connection:
            cursor = connection.cursor()
            cursor.execute(statement)
            return cursor.fetchall() if cursor.description else []

    def start(self, *arguments, **options):
        self.started.append(subprocess.Popen(self._command(arguments), env=self.environment, **options))
        return self.started[-1]

    def healthy(self):
        try:
            with urllib.request.urlopen(f"{self.url}/healthz", timeout=10) as reply:
                return reply.status == 200
        except OSError:
            return False

    def serve(self, *arguments, wait=True):
        port = free_port()
        self.url, self.log = f"http://127.0.0.1:{port}", self.folder.with_name(f"serve-{port}.log")
        with self.log.open("w") as log:
            server = self.start("serve", "--port", port, *arguments, stderr=log)
        if wait:
            wait_for(lambda: self.healthy() or server.poll() is not None)
            assert server.poll() is None, self.log.read_text(encoding="utf-8")
        return server

    def setup_link(self):
        return re.search(r"http\S+/setup/\S+", self.log.read_text(encoding="utf-8"))[0]
