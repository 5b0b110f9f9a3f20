"""Portals that start from a copy of prepared data, which is quicker than migrating and importing for each test."""

import json
import shutil
from functools import cache

import pytest

from tests.faults.steps import RECORDS, outcome
from tests.fiction import write_jsonl
from tests.mlcore.classifiers.planted import headlines
from tests.processes import Portal

ONE_THREAD = {"OMP_NUM_THREADS": "1", "OPENBLAS_NUM_THREADS": "1"}


@pytest.fixture(scope="session")
def posts_file(tmp_path_factory):
    return write_jsonl(tmp_path_factory.mktemp("posts") / "posts.jsonl", RECORDS)


@pytest.fixture(scope="session")
def prepared(request, tmp_path_factory, posts_file):
    """`prepared(database, stage)` is a portal to copy: "empty", with the posts "imported", or "labelled" too."""

    def copy(source, folder, **environment):
        shutil.copytree(source.folder, folder, dirs_exist_ok=True)
        if url := source.environment.get("DATABASE_URL"):
            environment["DATABASE_URL"] = request.getfixturevalue("postgres").new_database(copy_of=url)
        return Portal(folder, **ONE_THREAD, **environment)

    @cache
    def make(database, stage):
        folder = tmp_path_factory.mktemp(stage) / "data"
        if stage == "empty":
            url = request.getfixturevalue("postgres").new_database() if database == "postgresql" else ""
            portal = Portal(folder, DATABASE_URL=url)
            portal.token = portal.run("create_user", "admin", "--role", "admin", "--token").stdout.split()[-1]
            return portal
        portal = copy(make(database, "empty" if stage == "imported" else "imported"), folder)
        if stage == "imported":
            portal.counts = json.loads(portal.run("import_posts", posts_file, "--json").stdout)
        else:
            labels = [{"text": text, "label": 1} for text in headlines(30, True, 1)]
            portal.run("import_labels", write_jsonl(folder.with_name("labels.jsonl"), labels))
        portal.outcome = outcome(portal)
        return portal

    make.copy = copy
    return make


@pytest.fixture
def portal_with(prepared, tmp_path):
    """`portal_with("imported")` is a portal of the test's own."""
    portals = []

    def make(stage, database="sqlite", folder=None, **environment):
        portals.append(prepared.copy(prepared(database, stage), folder or tmp_path / "data", **environment))
        portals[-1].token = prepared(database, "empty").token
        return portals[-1]

    yield make
    for portal in portals:
        portal.__exit__()


@pytest.fixture(params=["sqlite", "postgresql"])
def database(request):
    return request.param
