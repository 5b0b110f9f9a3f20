"""The manual names every command and variable, and its links lead somewhere."""

import re
from pathlib import Path

from django.core.management import get_commands

ROOT = Path(__file__).resolve().parents[1]
PACKAGES = ("opinion_portal", "annotation", "monitoring", "mlcore")
SETTINGS = (ROOT / "docs/settings.md").read_text(encoding="utf-8")


def test_every_command_is_documented():
    commands = {name for name, app in get_commands().items() if app.startswith(PACKAGES)} - {"run_job"}
    assert "import_posts" in commands
    assert {name for name in commands if f"`{name}" not in SETTINGS} == set()


def test_every_variable_is_documented():
    source = "".join(path.read_text(encoding="utf-8") for name in PACKAGES for path in (ROOT / name).rglob("*.py"))
    variables = set(re.findall(r'environ(?:\.get\(|\[)"(\w+)"', source))
    assert "PORTAL_DATA_DIR" in variables
    assert {name for name in variables if f"`{name}`" not in SETTINGS} == set()


def test_no_link_is_broken():
    links = [
        page.parent / target
        for page in [*ROOT.glob("*.md"), *ROOT.glob("docs/**/*.md")]
        for target in re.findall(r"\]\((?!https?:)([^)#]+)", page.read_text(encoding="utf-8"))
    ]
    assert links
    assert [link for link in links if not link.exists()] == []
