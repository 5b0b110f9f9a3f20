"""Finds the messages that the source holds. `python -m tests.translations` lists those with no Chinese."""

import io
import re
from pathlib import Path

from babel.messages.extract import extract
from babel.messages.pofile import read_po
from django.utils.translation.template import templatize

ROOT = Path(__file__).resolve().parents[1]
KEYWORDS = {"_": None, "gettext": None, "gettext_lazy": None, "gettext_noop": None, "ngettext": (1, 2)}


def _messages(code):
    found = extract("python", io.BytesIO(code.encode()), KEYWORDS, options={"encoding": "utf-8"})
    return [message for _line, message, *_ in found]


def used():
    """Each message, a string or a (singular, plural) pair, with a file that holds it."""
    found = {}
    for folder in ("opinion_portal", "annotation", "monitoring", "templates"):
        for path in sorted((ROOT / folder).rglob("*")):
            if path.suffix in (".py", ".html", ".txt") and "migrations" not in path.parts:
                code = path.read_text(encoding="utf-8")
                if path.suffix != ".py":
                    code = re.sub(r"(?m)^\s+", "", templatize(code))
                found |= dict.fromkeys(_messages(code), path.relative_to(ROOT))
    return found


def translated():
    """Each (file name, message) of the Chinese catalogues."""
    for path in sorted((ROOT / "locale/zh_Hans").glob("*.po")):
        with path.open("rb") as file:
            yield from ((path.name, message) for message in read_po(file, locale="zh_Hans") if message.id)


def missing():
    done = {message.id for _name, message in translated() if message.string}
    return {message: path for message, path in used().items() if message not in done}


if __name__ == "__main__":
    for message, path in missing().items():
        print(f"{path}\t{message}")
