"""The wheel, installed outside the checkout, and the lists of requirements."""

import ast
import os
import re
import subprocess
import sys
from importlib import metadata
from pathlib import Path

import pytest
import requests

from tests.fiction import POSTS, write_jsonl
from tests.processes import MANAGE, Portal, wait_for

ROOT = MANAGE.parent
SOURCE = ("opinion_portal", "annotation", "monitoring", "mlcore")
NAMED_IN_SETTINGS = {"django-csp", "drf-spectacular-sidecar", "whitenoise", "tzdata"}


def canonical(name):
    return re.sub(r"[-_.]+", "-", name).lower()


def listed(name):
    return set(map(canonical, re.findall(r"(?m)^([\w.-]+)==", (ROOT / name).read_text(encoding="utf-8"))))


def imported(*folders):
    modules = set()
    for path in (path for folder in folders for path in (ROOT / folder).rglob("*.py")):
        for node in ast.walk(ast.parse(path.read_bytes())):
            if isinstance(node, ast.Import):
                modules |= {alias.name.partition(".")[0] for alias in node.names}
            elif isinstance(node, ast.ImportFrom) and not node.level:
                modules.add(node.module.partition(".")[0])
    owners, own = metadata.packages_distributions(), {*SOURCE, "tests", "benchmarks", "start"}
    return {canonical(owners.get(module, [module])[0]) for module in modules - own - sys.stdlib_module_names}


def test_the_requirements_are_what_the_code_imports():
    portal = listed("requirements.txt") | listed("requirements-encoder.txt")
    assert imported(*SOURCE) | NAMED_IN_SETTINGS == portal
    assert imported("tests", "benchmarks") - portal - listed("requirements-dev.txt") == set()


@pytest.fixture(scope="module")
def installed(tmp_path_factory):
    """Only the portal is installed. Its libraries are this environment's."""
    folder = tmp_path_factory.mktemp("installed")
    subprocess.run([sys.executable, "-m", "hatchling", "build", "-t", "wheel", "-d", folder], cwd=ROOT, check=True)
    options = ["--quiet", "--no-deps", "--no-index", "--no-compile", "--target", folder / "site"]
    subprocess.run([sys.executable, "-m", "pip", "install", *options, *folder.glob("*.whl")], check=True)
    return folder / "site"


def test_the_wheel_holds_every_file_and_offers_the_encoder(installed):
    for folder in (*SOURCE, "templates", "static", "locale"):
        target = installed if folder in SOURCE else installed / "opinion_portal"
        files = [path.relative_to(ROOT) for path in (ROOT / folder).rglob("*.*") if path.suffix != ".pyc"]
        assert files and [path for path in files if not (target / path).exists()] == []
    (distribution,) = metadata.distributions(path=[str(installed)])
    assert any(re.fullmatch(r"transformers==.*extra == .encoder.", line) for line in distribution.requires)


def test_the_installed_command_does_the_main_job(installed, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with Portal(tmp_path / "data", PYTHONPATH=str(installed)) as portal:
        portal.program = (str(installed / "bin" / ("opinion-portal.exe" if os.name == "nt" else "opinion-portal")),)
        assert Path(portal.python("import mlcore; print(mlcore.__file__)")).is_relative_to(installed)
        portal.serve()
        browser = requests.Session()

        def send(url, given, **more):
            return browser.post(url, given | {"csrfmiddlewaretoken": browser.cookies["csrftoken"]}, **more)

        assert "用户名" in browser.get(portal.setup_link()).text
        send(portal.setup_link(), {"username": "boss", "password1": "fictional-42", "password2": "fictional-42"})
        content = write_jsonl(tmp_path / "posts.jsonl", POSTS).read_bytes()
        preview = send(f"{portal.url}/imports/upload/", {}, files={"file": ("posts.jsonl", content)})
        send(preview.url, {"text": "text", "time": "published_at", "id": "id", "start": ""})
        wait_for(lambda: portal.sql("SELECT state FROM imports_import") == [("done",)])
        assert "东岭大学" in browser.get(f"{portal.url}/events/").text
        pages = browser.get(f"{portal.url}/dashboard/").text + browser.get(f"{portal.url}/api/v1/docs/").text
        assets = set(re.findall(r'"(/static/[^"]+)"', pages))
        assert any("plotly" in path for path in assets)
        assert {browser.head(portal.url + path).status_code for path in assets} == {200}
