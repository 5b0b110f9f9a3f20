"""Orderly and disorderly restarts of the worker and of the servers that it stands on."""

import json
import os
import subprocess
import sys
import threading
from datetime import timedelta

import pytest
import requests
from django.utils import timezone

from monitoring.jobs import registry, services, tasks
from monitoring.jobs.models import Chore
from tests.faults.steps import RECORDS, api, assert_sound, job_process, queue_import, wait_until_idle
from tests.processes import wait_for


def restart(server):
    server.stop()
    server.start()


def test_work_goes_on_when_postgresql_and_redis_restart(portal_with, prepared, posts_file, postgres, redis_server):
    expected = prepared("postgresql", "imported").outcome
    portal = portal_with("empty", "postgresql", REDIS_URL=redis_server.url)
    workers = [portal.start("worker") for _ in range(2)]
    server, finished = portal.serve(), threading.Event()

    def read_until_finished():
        while not finished.wait(0.2):
            api(portal, "GET", "posts/?flagged=true")

    load = threading.Thread(target=read_until_finished)
    load.start()
    try:
        redis_server.stop()
        assert requests.get(f"{portal.url}/healthz").json() == {"database": True, "worker": False}
        assert api(portal, "GET", "posts/").status_code == 200
        queue_import(portal, posts_file)
        redis_server.start()
        wait_for(lambda: portal.sql("SELECT 1 FROM posts_post LIMIT 1"))
        postgres.stop()
        try:
            assert requests.get(f"{portal.url}/healthz").status_code == 503
        finally:
            postgres.start()
        restart(redis_server)
        wait_until_idle(portal)
        wait_for(portal.healthy)
    finally:
        finished.set()
        load.join()
    assert portal.sql("SELECT attempts > 1 FROM jobs_job WHERE kind = 'import'") == [(True,)]
    assert [process.poll() for process in (server, *workers)] == [None] * 3
    assert len(api(portal, "GET", "posts/?flagged=true").json()["results"]) == 5
    assert_sound(portal, expected)


def test_a_command_sits_out_a_restart_of_postgresql(portal_with, prepared, posts_file, postgres):
    expected, portal = prepared("postgresql", "imported"), portal_with("empty", "postgresql")
    command = portal.start("import_posts", posts_file, "--json", stdout=subprocess.PIPE)
    wait_for(lambda: portal.sql("SELECT 1 FROM posts_post LIMIT 1"))
    restart(postgres)
    assert json.loads(command.communicate()[0])["imported"] == len(RECORDS)
    assert_sound(portal, expected.outcome)


@pytest.mark.skipif(os.name == "nt", reason="Windows has no orderly signal for another process")
@pytest.mark.parametrize("whole_group", [False, True])
def test_an_orderly_stop_uses_no_attempt(portal_with, posts_file, whole_group):
    portal = portal_with("empty")
    queue_import(portal, posts_file)
    worker = portal.start("worker")
    job = job_process(portal, "import")
    for process in [job, worker] if whole_group else [worker]:
        process.terminate()
    assert worker.wait(30) == 0
    assert portal.sql("SELECT state, attempts FROM jobs_job WHERE kind = 'import'") == [("queued", 0)]


@pytest.mark.parametrize("command", [[sys.executable, "-c", "raise SystemExit(3)"], ["no-such-python"]])
def test_a_job_whose_process_cannot_start_fails_and_says_so(transactional_db, monkeypatch, client_of, admin, command):
    monkeypatch.setattr(tasks, "command_line", lambda *_: command)
    job = services.enqueue("rescreen")
    for _ in range(services.MAX_ATTEMPTS):
        tasks.run_job(job.pk)
    job.refresh_from_db()
    assert job.state == "failed"
    assert "could not start" in client_of(admin).get(job.get_absolute_url()).text


def test_a_daily_chore_that_failed_is_soon_tried_again(transactional_db, monkeypatch):
    monkeypatch.setitem(registry.chores(), "trial", registry.Recurring(lambda: 1 / 0, "Trial", 86_400))
    Chore.objects.create(name="trial", due_at=timezone.now() + timedelta(days=1))
    tasks.run_chore("trial")
    assert Chore.objects.get(due_at__lt=timezone.now() + timedelta(minutes=2)).error
