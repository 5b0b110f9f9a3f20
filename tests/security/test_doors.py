"""Signing in, staying signed in, and the portal behind a TLS proxy."""

import os
import re
import stat
import threading
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress

import pytest
import requests
from django.db import connection
from django.test import Client

from monitoring.accounts import first_admin, forms, tokens
from monitoring.accounts.models import User
from tests.browser import PASSWORD
from tests.processes import Portal

PUBLIC = "https://portal.example.edu"


def at_once(monkeypatch, form, *requests_to_make):
    """Each request waits, after its checks and before it saves, for the others to get that far."""
    barrier, save = threading.Barrier(len(requests_to_make), timeout=1), form.save

    def save_together(self):
        with suppress(threading.BrokenBarrierError):
            barrier.wait()
        return save(self)

    def make(request):
        try:
            return request().status_code
        finally:
            connection.close()

    monkeypatch.setattr(form, "save", save_together)
    with ThreadPoolExecutor() as pool:
        return sorted(pool.map(make, requests_to_make))


def test_the_setup_link_makes_one_admin_in_a_race(transactional_db, monkeypatch):
    link = first_admin.setup_path()

    def sign_up(name):
        return lambda: Client().post(link, {"username": name, "password1": PASSWORD, "password2": PASSWORD})

    assert at_once(monkeypatch, forms.FirstAdminForm, sign_up("one"), sign_up("two")) == [302, 404]
    assert User.objects.count() == 1


def test_two_admins_cannot_disable_each_other_at_once(transactional_db, monkeypatch, client_of):
    one, two = (User.objects.create(username=name, role="admin") for name in ("one", "two"))

    def disable(client, user):
        return lambda: client.post(f"/users/{user.pk}/", {"role": "admin"})

    at_once(monkeypatch, forms.EditUserForm, disable(client_of(one), two), disable(client_of(two), one))
    assert User.objects.filter(is_active=True).count() == 1


def test_sessions_and_tokens_do_not_come_back_with_their_user(client_of, admin, manager):
    stolen, key, boss = client_of(manager), tokens.issue(manager, "script"), client_of(admin)
    boss.post(f"/users/{manager.pk}/", {"role": "manager"})
    boss.post(f"/users/{manager.pk}/", {"role": "manager", "is_active": "on"})
    assert User.objects.get(pk=manager.pk).is_active
    assert (stolen.get("/events/").status_code, tokens.owner(key)) == (302, None)
    assert boss.get("/events/").status_code == client_of(manager).get("/events/").status_code == 200


def test_signing_in_leads_nowhere_else(client, manager):
    manager.set_password(PASSWORD)
    manager.save()
    signed_in = client.post("/login/", {"username": "manager", "password": PASSWORD, "next": "https://bait.example/"})
    assert signed_in["Location"] == "/"


@pytest.fixture(scope="module")
def proxied(tmp_path_factory):
    folder = tmp_path_factory.mktemp("proxied") / "data"
    folder.mkdir(mode=0o755)
    with Portal(folder, PORTAL_URL=PUBLIC) as portal:
        portal.run("create_user", "boss", "--role", "admin", "--password-stdin", input=PASSWORD)
        portal.serve()
        yield portal


def through_proxy(portal, client, method, path, headers=None, **options):
    """As nginx passes a request on."""
    added = {"Host": "portal.example.edu", "X-Forwarded-Proto": "https", "X-Forwarded-For": client, "Origin": PUBLIC}
    return requests.request(
        method, portal.url + path, headers=added | (headers or {}), allow_redirects=False, **options
    )


def sign_in(portal, client, password):
    form = through_proxy(portal, client, "GET", "/login/")
    token = re.search(r'csrfmiddlewaretoken" value="(\w+)', form.text)[1]
    given = {"username": "boss", "password": password, "csrfmiddlewaretoken": token}
    cookie = {"Cookie": form.headers["Set-Cookie"].partition(";")[0]}
    return through_proxy(portal, client, "POST", "/login/", cookie, data=given)


def test_the_deployment_check_is_clean(proxied):
    assert "no issues (0 silenced)" in proxied.run("check", "--deploy", "--fail-level", "WARNING").stdout


def test_only_https_under_its_own_name_is_served(proxied):
    assert requests.get(f"{proxied.url}/login/", allow_redirects=False).headers["Location"].startswith("https://")
    assert through_proxy(proxied, "192.0.2.1", "GET", "/login/", {"Host": "bait.example"}).status_code == 400
    signed_in = sign_in(proxied, "192.0.2.1", PASSWORD)
    session = next(cookie for cookie in signed_in.cookies if cookie.name == "sessionid")
    assert session.secure and session.has_nonstandard_attr("HttpOnly")
    assert "max-age=" in signed_in.headers["Strict-Transport-Security"]


def test_the_lock_out_follows_the_clients_real_address(proxied):
    for attempt in range(5):
        sign_in(proxied, f"198.51.100.{attempt}, 192.0.2.2", "a guess")  # the client wrote the first address itself
    assert sign_in(proxied, "192.0.2.2", PASSWORD).status_code == 429
    assert sign_in(proxied, "192.0.2.3", PASSWORD).status_code == 302


def test_an_open_port_must_name_its_proxy(proxied):
    assert "--proxy" in proxied.run("serve", "--host", "0.0.0.0", check=False).stderr


@pytest.mark.skipif(os.name == "nt", reason="Windows has no permission bits")
def test_only_the_owner_can_read_the_data_and_its_backup(proxied, tmp_path):
    proxied.run("backup", tmp_path / "copy.zip")
    paths = (proxied.folder, proxied.folder / "secret_key", tmp_path / "copy.zip")
    assert [stat.S_IMODE(path.stat().st_mode) for path in paths] == [0o700, 0o600, 0o600]
