"""Every route, as every role and as a stranger."""

from django.urls import reverse

from monitoring.accounts.models import User
from monitoring.alerts.models import Alert
from monitoring.posts.models import Post
from tests.alerting import alert
from tests.security.table import ANYONE, ROUTES, STRICTER, routes
from tests.security.world import address


def methods(name):
    return ("get", "post", "delete", "options") if name.startswith("api:") else ("get", "post")


def is_refused(response):
    return response.status_code in (401, 403) or response.get("Location", "").startswith("/login/?next=")


def test_the_table_lists_every_route():
    assert {name for name, _parameters in routes()} == set(ROUTES)


def test_each_route_opens_for_exactly_its_roles(world, visitor):
    wrong, found = [], set()
    for role in sorted(ANYONE):
        request = visitor(world.users.get(role))
        for name, parameters in routes():
            for method in methods(name):
                response = request(method, address(world, name, parameters))
                allowed = role in STRICTER.get((name, method), ROUTES[name])
                broken = response.status_code >= 500 and name != "healthz"
                if broken or is_refused(response) == allowed:
                    wrong.append((role, method, name, response.status_code))
                if allowed and response.status_code not in (404, 405):
                    found.add(name)
    assert wrong == []
    # The walk reached real objects. These need more than an address, and have tests of their own.
    assert set(ROUTES) - found == {
        "accounts:setup",
        "annotation:grow",
        "cases:change_members",
        "institutions:change",
        "institutions:detail",
    }


def test_no_page_takes_a_post_without_its_csrf_token(world, visitor):
    request = visitor(world.users["admin"], enforce_csrf_checks=True)
    pages = [route for route in routes() if not route[0].startswith("api:")]
    assert [route for route in pages if request("post", address(world, *route)).status_code != 403] == []


def test_the_api_takes_no_session_and_pages_take_no_token(world, client_of, client):
    session = client_of(world.users["admin"])
    for name, parameters in routes():
        if name.startswith("api:") and name != "api:schema":
            assert session.get(address(world, name, parameters)).status_code == 401
    assert is_refused(client.get("/events/", headers={"Authorization": "Token " + "0" * 40}))


def test_a_case_does_not_exist_for_those_outside_it(world, visitor):
    outsiders = [User.objects.create(username=f"other {role}", role=role) for role in ("admin", "manager")]
    world.case.title = "only-members-know"
    world.case.save()
    for user in [*outsiders, world.recusal.user]:
        request = visitor(user)
        for name, parameters in routes():
            path = address(world, name, parameters)
            if "case" in parameters:
                assert {request(method, path).status_code for method in methods(name)} <= {404, 405}, (user, name)
            elif user.is_admin:
                assert b"only-members-know" not in request("get", path).body, name


def test_the_parts_of_a_case_cannot_be_reached_through_another(world, visitor):
    from monitoring.cases import services
    from monitoring.cases.models import Case

    admin = world.users["admin"]
    own = services.open_case(admin, Case(title="another", received_on=world.case.received_on))
    request = visitor(admin)
    for name, parameters in routes():
        if {"case", "pk"} <= set(parameters):
            assert request("post", address(world, name, parameters, case=own.pk)).status_code == 404, name


def test_other_peoples_things_are_out_of_reach(world, visitor):
    manager, annotator = visitor(world.users["manager"]), visitor(world.users["annotator"])
    private = alert("private", recipients=[world.users["admin"]])
    Post.objects.filter(pk=world.post.pk).update(restricted=True)
    for request, method, name, thing in [
        (manager, "post", "accounts:revoke_token", world.token),
        (manager, "post", "jobs:cancel", world.job),
        (manager, "post", "jobs:retry", world.job),
        (manager, "get", "alerts:detail", private),
        (manager, "post", "alerts:acknowledge", private),
        (annotator, "get", "jobs:detail", world.job),
        (annotator, "get", "jobs:status", world.job),
        (annotator, "post", "annotation:undo", world.label),
        (annotator, "delete", "api:labels-detail", world.label),
        (annotator, "get", "posts:detail", world.post),
        (annotator, "get", "api:posts-detail", world.post),
        (annotator, "post", "annotation:mark", world.post),
    ]:
        assert request(method, reverse(name, args=[thing.pk])).status_code == 404, name
    assert manager("post", address(world, "cases:remove", ["case", "sort", "pk"])).status_code == 404
    assert Alert.objects.visible_to(world.users["admin"]).contains(private)
    for name, parameters in routes():
        shown = annotator("get", address(world, name, parameters), {"q": "调查组", "like": world.post.pk})
        assert "已成立".encode() not in shown.body, name
    assert "已成立".encode() in manager("get", "/posts/", {"q": "调查组"}).body
