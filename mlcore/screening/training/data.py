"""The labelled sets, read from a data folder."""

from dataclasses import dataclass
from datetime import date
from pathlib import Path

from mlcore.training_data import read_lines

STREAMS = ("stream/2020-2023", "stream/2024")
POSTS = "posts/chinese"
BACKGROUND = ("emo_smp2020/train", "ner_weibo/train", "ner_cluener/train")
"""Everyday posts and news sentences. Without them, any chatty or formal style would look like a written positive."""


@dataclass(frozen=True)
class Post:
    """`label` is None where the labels leave it open; `day` is an ordinal, or -1."""

    text: str
    label: bool | None
    source: str
    id: str = ""
    day: int = -1
    case: str | None = None
    persons: tuple[str, ...] = ()
    institutions: tuple[str, ...] = ()


def read_labelled(folder: Path, name: str, until: date = date.max) -> list[Post]:
    """The rows of one set up to a day, inclusive. A row without a label counts as negative."""
    labels = {row["id"]: row for row in read_lines(folder / f"{name}.labels.jsonl")}
    posts = []
    for row in read_lines(folder / f"{name}.jsonl.gz"):
        day, known = date.fromisoformat(row["published_at"][:10]), labels.get(row["id"], {"label": 0})
        if day <= until:
            label = None if known["label"] == "?" else bool(known["label"])
            names = tuple(known.get("persons", ())), tuple(each["text"] for each in known.get("institutions", ()))
            posts.append(
                Post(row["text"], label, name.split("/")[0], row["id"], day.toordinal(), known.get("event"), *names)
            )
    return posts


def read_background(folder: Path) -> list[Post]:
    rows = [row for name in BACKGROUND for row in read_lines(folder / f"{name}.jsonl.gz")]
    return [Post(row["text"], False, "background") for row in rows]
