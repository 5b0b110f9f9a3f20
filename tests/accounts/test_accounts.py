import pytest

from monitoring.accounts import first_admin
from monitoring.accounts.models import User
from monitoring.audit.models import Entry
from tests.browser import PASSWORD

pytestmark = pytest.mark.django_db

NEW = {"username": "boss", "password1": PASSWORD, "password2": PASSWORD}


def test_the_setup_link_works_once(client):
    link = first_admin.setup_path()
    assert client.post("/setup/guess/", NEW).status_code == 404
    assert client.post(link, NEW, follow=True).request["PATH_INFO"] == "/dashboard/"
    assert client.post(link, NEW | {"username": "second"}).status_code == 404
    assert list(User.objects.values_list("username", "role")) == [("boss", "admin")]


def test_a_stranger_is_led_to_the_login_page(client):
    assert client.get("/").url == "/login/?next=/"


def test_an_admin_adds_a_user_who_can_sign_in(client, client_of, admin):
    client_of(admin).post("/users/", NEW | {"role": "annotator"})
    assert client.post("/login/", {"username": "boss", "password": PASSWORD}, follow=True).status_code == 200
    assert client.get("/users/").status_code == 403


def test_the_last_admin_stays(client_of, admin):
    reply = client_of(admin).post(f"/users/{admin.pk}/", {"role": "manager", "is_active": "on"})
    assert "at least one admin" in reply.text
    assert User.objects.get().is_admin


def test_the_log_says_whose_password_was_reset_and_role_changed(client_of, admin, manager):
    client_of(admin).post(f"/users/{manager.pk}/", {"role": "admin", "is_active": "on", "new_password": PASSWORD})
    logged = Entry.objects.filter(action="change", user=admin).order_by("pk").values_list("what", "detail")
    assert list(logged) == [("Password reset", "manager"), ("Account changed", "manager · role = admin")]


def test_disabling_a_user_ends_their_session(client_of, admin, manager):
    theirs = client_of(manager)
    client_of(admin).post(f"/users/{manager.pk}/", {"role": "manager"})
    assert theirs.get("/events/").url.startswith("/login/")


def test_guessing_locks_the_account(client, manager):
    manager.set_password(PASSWORD)
    manager.save()
    for _ in range(5):
        client.post("/login/", {"username": "manager", "password": "wrong"})
    assert client.post("/login/", {"username": "manager", "password": PASSWORD}).status_code == 429
