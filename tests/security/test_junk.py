"""Junk in any address, filter or form is refused, and never a server error."""

import random
from contextlib import suppress

from django.core.files.uploadedfile import SimpleUploadedFile
from django.urls import NoReverseMatch

from tests.security.pages import forms
from tests.security.table import routes
from tests.security.world import TRAP, address

NUL = "a\0b"
JUNK = [
    NUL,
    "9" * 30,
    "9" * 5000,
    "-1",
    "0",
    "²",
    "nan",
    "",
    "0001-01-01",
    "9999-12-31",
    "2024-02-30",
    "长" * 3000,
    TRAP,
]
TRIES_A_FIELD = 1
PARAMETERS = [
    "q",
    "page",
    "event",
    "kind",
    "method",
    "name",
    "person",
    "scope",
    "state",
    "act",
    "like",
    "next",
    "start",
    "end",
    "before",
    "page_size",
    "flagged",
    "status",
    "case",
    "post",
    "user",
    "mention",
    "views",
    "within",
    "institution",
]


def failures(responses):
    return [
        (response.request["PATH_INFO"], repr(given)[:80], repr(response.exc_info and response.exc_info[1])[:120])
        for given, response in responses
        if response.status_code >= 500
    ]


def test_ids_that_name_nothing(world, visitor):
    request, responses = visitor(world.users["admin"]), []
    for name, parameters in routes():
        for parameter in parameters:
            for junk in (0, 10**17, 10**30):
                with suppress(NoReverseMatch):
                    path = address(world, name, parameters, **{parameter: junk})
                    responses += [(junk, request(method, path)) for method in ("get", "post")]
    assert len(responses) > 300 and failures(responses) == []


def test_junk_in_every_known_parameter_at_once(world, visitor):
    request, rng = visitor(world.users["admin"]), random.Random(1)
    paths = [address(world, *route) for route in routes() if route[0] != "healthz"]
    responses = [
        (junk, request("get", path, dict.fromkeys(PARAMETERS, junk)))
        for path in paths
        for junk in [NUL, *rng.sample(JUNK[1:], TRIES_A_FIELD)]
    ]
    assert failures(responses) == []


def test_junk_in_each_field_of_each_form(world, visitor):
    request, rng = visitor(world.users["admin"]), random.Random(2)
    found, responses = forms(world, request), []
    for method, action, values in found:
        for name in values:
            for junk in [NUL, *rng.sample(JUNK[1:], TRIES_A_FIELD)]:
                given = SimpleUploadedFile(f"{TRAP}.xlsx", junk.encode()) if name == "file" else junk
                responses.append(((name, junk), request(method, action, values | {name: given})))
    assert len(found) > 50 and failures(responses) == []


def test_junk_at_the_door(world, visitor):
    request = visitor(None)
    responses = [
        ((name, junk), request("post", path, {"username": "admin", "password": "x", "language": "en"} | {name: junk}))
        for path, names in (("/login/", ["username", "password", "next"]), ("/language/", ["language", "next"]))
        for name in names
        for junk in JUNK
    ]
    assert failures(responses) == []
