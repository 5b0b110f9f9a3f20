"""Finds the portal's pages, downloads and forms by following its own links."""

from urllib.parse import parse_qsl, urljoin, urlsplit

from django.urls import Resolver404, resolve
from lxml import html

from tests.security.table import routes
from tests.security.world import address


def sort_of(url):
    """Addresses of one route with the same parameter names are alike."""
    parts = urlsplit(url)
    try:
        match = resolve(parts.path)
    except Resolver404:
        return None
    words = tuple(value for value in match.kwargs.values() if not str(value).isdigit())
    return match.view_name, words, frozenset(dict(parse_qsl(parts.query)))


def crawl(world, request):
    """One address of each sort, with its response and, for a page, its tree."""
    waiting = [address(world, *route) for route in routes() if route[0] != "healthz"]
    seen = {None}
    for url in waiting:
        if (sort := sort_of(url)) in seen:
            continue
        seen.add(sort)
        response = request("get", url)
        is_page = response.body and response.get("Content-Type", "").startswith("text/html")
        tree = html.fromstring(response.body.decode()) if is_page else None
        if is_page:
            links = [link for link in tree.xpath("//a/@href") if link.startswith(("/", "?"))]
            waiting += [urljoin(url, link) for link in links]
        yield url, response, tree


def forms(world, request):
    """Each distinct form, and each link's query, as (method, address, values)."""
    found = {}
    for url, _response, tree in crawl(world, request):
        parts = urlsplit(url)
        candidates = [("get", parts.path, dict(parse_qsl(parts.query)))] if parts.query else []
        for form in tree.forms if tree is not None else []:
            fields = [field for field in form.xpath(".//*[@name]") if field.get("name") != "csrfmiddlewaretoken"]
            values = {field.get("name"): _value(field) for field in fields}
            action = urljoin(url, form.get("action", ""))
            method = form.get("method", "get").lower()
            candidates.append((method, action if method == "post" else urlsplit(action).path, values))
        for method, action, values in candidates:
            found.setdefault((method, sort_of(action), frozenset(values)), (method, action, values))
    return list(found.values())


def _value(field):
    """What the page offers, or else something likely to pass, so that one junk value gets as deep as it can."""
    if field.tag == "select":
        return next(filter(None, field.xpath(".//option[@selected]/@value") + field.value_options), "")
    given = (field.text or "").strip() if field.tag == "textarea" else field.get("value", "")
    likely = {"date": "2024-03-01", "number": "1", "checkbox": "on", "email": "a@example.edu"}
    needed = field.get("required") is not None or field.get("type") == "checkbox"
    return given or (likely.get(field.get("type"), "文字") if needed else "")
