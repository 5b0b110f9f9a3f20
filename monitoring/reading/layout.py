"""Which columns hold which field of a post: by their headers where those say, and else by their contents."""

import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from django.utils.translation import gettext as _

from monitoring.reading import own
from monitoring.reading.blocks import Block
from monitoring.reading.cells import as_text, parse_count, parse_id, parse_name, parse_url
from monitoring.reading.contents import SAMPLE_CELLS, Contents, is_data, is_date, is_number, is_prose, names_time
from monitoring.reading.errors import ReadError
from monitoring.reading.platforms import DEVICE, VIDEO_SITES, platform_of_headers, platform_of_url
from monitoring.reading.times import is_clock, parse_time
from monitoring.reading.vocabulary import OTHER, PROFILE, key, roles_of

FIELDS = ("text", "time", "id", "url", "author", "source", "reposts", "comments", "likes", "label")

_LONG_ID = re.compile(r"[3-9]\d{15}|[0-9a-f]{24}")  # Weibo's and Xiaohongshu's
_NOT_A_POST_URL = re.compile(r"\.(?:jpe?g|png|gif|webp|mp4)\b|img|pic|cdn|video\.|/u/|/people/|/profile|search", re.I)
_TEXT_HINT = re.compile("内容|正文|文本|content|text")
_SHORTEST_PROSE = 27  # mean bytes a cell; names and departments are shorter


@dataclass(slots=True)
class Layout:
    """Column indexes by field. Within one list, the first column that is filled counts, row by row."""

    #: The parts of the text (title, excerpt, body), to be joined.
    text: list[list[int]] = field(default_factory=list)
    #: The other fields, and the helpers "clock", "crawled", "bid" and "user_id".
    fields: dict[str, list[int]] = field(default_factory=dict)
    platform: str | None = None
    is_own_export: bool = False
    lists_profiles: bool = False

    def indexes(self, name: str) -> list[int]:
        if name == "text":
            return [index for part in self.text for index in part]
        return self.fields.get(name, []) + (self.fields.get("clock", []) if name == "time" else [])


def find_layout(block: Block, chosen: Mapping[str, Sequence[str]], *, strict: bool) -> Layout:
    """The detected layout, corrected by the user's choice.

    A chosen name that the block lacks is an error if `strict`; later sheets may name their columns otherwise.
    """
    layout = _own_layout(block) if own.is_export(block.headers) else _Detector(block).layout()
    for name, wanted in chosen.items():
        if name not in FIELDS:
            raise ReadError(_("There is no field called “%(name)s”.") % {"name": name})
        found = [_locate(block, str(column)) for column in wanted]
        indexes = [index for index in found if index is not None]
        if len(indexes) < len(found):
            if strict:
                raise ReadError(
                    _("The file has no column “%(name)s”; its columns are: %(names)s.")
                    % {"name": wanted[found.index(None)], "names": ", ".join(block.names[:40])}
                )
        elif sorted(indexes) == sorted(layout.indexes(name)):
            continue  # confirming the preview must change nothing
        elif name == "text":
            layout.text = [[index] for index in indexes]
        elif name == "time":
            clocks = [index for index in indexes if Contents(block.columns[index]).mostly(is_clock)]
            layout.fields.update(time=[index for index in indexes if index not in clocks], clock=clocks[:1])
        else:
            layout.fields[name] = indexes
            if name == "url":
                layout.fields["bid"] = []
    return layout


def _locate(block: Block, wanted: str) -> int | None:
    names = block.names
    if wanted in names:
        return names.index(wanted)
    if wanted.isdecimal():
        return int(wanted) - 1 if len(wanted) < 9 and 1 <= int(wanted) <= len(names) else None
    return next((index for index, name in enumerate(names) if key(name) == key(wanted)), None)


def _own_layout(block: Block) -> Layout:
    where = {header: index for index, header in enumerate(block.headers)}
    names = {name: name for name in FIELDS[2:]} | {"time": "published_at"}
    fields = {name: [where[header]] for name, header in names.items() if header in where}
    return Layout([[where["text"]]], fields, is_own_export=True)


class _Detector:
    def __init__(self, block: Block) -> None:
        self.block = block
        self.keys = [key(header) for header in block.headers]
        self.contents = [Contents(column) for column in block.columns]
        self.roles = [roles_of(header) for header in block.headers]
        #: Columns whose header says nothing, which only their contents can place.
        self.unknown = [i for i, name in enumerate(self.keys) if not self.roles[i] and not OTHER.search(name)]

    def layout(self) -> Layout:
        body = self.body()
        parts = [self.named(role, self.holds_words) for role in ("title", "excerpt")]
        profiles = not (body or any(parts)) and sum(bool(PROFILE.fullmatch(name)) for name in self.keys) >= 2
        if not profiles:
            description = self.named("description", self.holds_words)
            body = body + description or self.unnamed_body(beside_title=any(parts))
        layout = Layout([part for part in (*parts, body) if part], lists_profiles=profiles)
        text = layout.indexes("text")
        self.unknown = [index for index in self.unknown if index not in text]
        layout.platform, source = self.source()
        layout.fields = {
            **self.times(),
            "id": self.id(text),
            "url": self.url(),
            "author": self.named("author", lambda i: self.contents[i].mostly(parse_name)),
            "source": source,
            **{role: self.named(role, self.holds_counts) for role in ("reposts", "comments", "likes")},
            **{role: self.named(role, lambda i: True)[:1] for role in ("label", "bid", "user_id")},
        }
        return layout

    def named(self, role: str, fits: Callable[[int], bool]) -> list[int]:
        """The columns of the best tier whose contents fit the role; failing that, those that are empty so far."""
        tiers = {index: roles[role] for index, roles in enumerate(self.roles) if role in roles}
        usable = [i for i in tiers if self.contents[i].cells and fits(i)]
        usable = usable or [i for i in tiers if not self.contents[i].cells]
        best = min((tiers[index] for index in usable), default=None)
        return [index for index in usable if tiers[index] == best]

    def holds_words(self, index: int) -> bool:
        return self.contents[index].share(lambda cell: isinstance(cell, str) or is_prose(cell)) > 0 and (
            self.contents[index].share(parse_url) < 0.9
        )

    def holds_counts(self, index: int) -> bool:
        contents = self.contents[index]
        return contents.share(lambda cell: parse_count(cell) is not None) > 0.2 and contents.mean_length < 20

    def body(self) -> list[int]:
        def fits(index: int) -> bool:  # 评论 is as often a count as a comment
            return self.roles[index]["body"] == 0 or (self.holds_words(index) and not self.holds_counts(index))

        found = self.named("body", fits)
        found = [index for index in found if self.contents[index].cells or self.roles[index]["body"] == 0]
        # In a file of comments the post that they answer is repeated beside each.
        most = max((self.contents[index].distinct for index in found), default=0)
        return sorted(found, key=lambda index: self.contents[index].distinct * 2 <= most)

    def unnamed_body(self, *, beside_title: bool) -> list[int]:
        def weight(index: int) -> float:
            contents = self.contents[index]
            hinted = 3 if _TEXT_HINT.search(self.keys[index]) else 1
            return contents.mean_length * hinted * (contents.distinct / len(contents.cells)) ** 0.5

        prose = [index for index in self.unknown if self.contents[index].mostly(is_prose)]
        if self.block.origin == "lines" or (len(self.keys) == 1 and self.unknown and prose):
            return [0]
        best = max(prose, key=weight, default=None)
        if best is None:
            return []
        if beside_title:
            return [best] if weight(best) >= 5 * _SHORTEST_PROSE else []
        return [best] if weight(best) >= _SHORTEST_PROSE or not any(self.keys) else []

    def times(self) -> dict[str, list[int]]:
        def dated(index: int) -> bool:
            return self.contents[index].share(names_time) > 0.2 and not self.contents[index].mostly(is_clock)

        posted, crawled = self.named("time", dated), self.named("crawled", dated)
        others = [index for index in self.unknown if self.contents[index].mostly(is_date)]
        if not posted:
            # A post is older than its crawl, and only the post's time is ever yearless or relative.
            others = others or [index for index in self.unknown if self.holds_epochs(index)]
            others.sort(key=lambda index: self.contents[index].typical_time)
            posted, later = others[:1], others[1:][-1:]
            crawled = crawled or [index for index in later if self.contents[index].typical_time]
        posted.sort(key=lambda index: not self.contents[index].mostly(_has_time_of_day))
        clocks = [
            index
            for index, roles in enumerate(self.roles)
            if ("time" in roles or not self.keys[index]) and self.contents[index].mostly(is_clock)
        ]
        apart = bool(posted) and not self.contents[posted[0]].mostly(_has_time_of_day)
        return {"time": posted, "crawled": crawled[:1], "clock": clocks[:1] if apart else []}

    def holds_epochs(self, index: int) -> bool:
        """User ids can look like epoch seconds, but scatter over the decades or stay the same."""
        contents = self.contents[index]
        if contents.distinct < 5 or "id" in self.keys[index] or contents.share(is_number) < 1:
            return False
        moments = [parse_time(cell) if len(as_text(cell)) in (10, 13) else None for cell in contents.cells]
        return all(moment and 1.25e9 < moment.epoch < 2e9 for moment in moments)

    def id(self, text: list[int]) -> list[int]:
        def identifies(index: int) -> bool:
            """An id that many different texts share is the writer's, or the parent post's."""
            rows = range(min(len(self.block.lines), SAMPLE_CELLS))
            pairs = {
                (found, "".join(as_text(self.block.columns[part][row])[:20] for part in text))
                for row in rows
                if (found := parse_id(self.block.columns[index][row]))
            }
            return len(pairs) < 5 or len({found for found, _text in pairs}) > 0.7 * len(pairs)

        def long_id(index: int) -> bool:
            return self.contents[index].mostly(lambda cell: _LONG_ID.fullmatch(as_text(cell).strip()))

        return self.named("id", identifies) or [i for i in self.unknown if long_id(i) and identifies(i)][:1]

    def url(self) -> list[int]:
        def on_video_site(index: int) -> bool:
            return self.contents[index].mostly(lambda cell: platform_of_url(parse_url(cell)) in VIDEO_SITES)

        named = self.named("url", lambda index: self.contents[index].share(parse_url) > 0)
        return named or list(filter(on_video_site, self.named("video_url", on_video_site))) or self.unnamed_url()

    def unnamed_url(self) -> list[int]:
        def is_post_url(cell: Any) -> bool:
            return bool(parse_url(cell)) and not _NOT_A_POST_URL.search(cell.split("?")[0])

        found = [
            index
            for index in self.unknown
            if "url" not in self.keys[index][1:] and self.contents[index].mostly(is_post_url)
            if self.contents[index].distinct * 2 > len(self.contents[index].cells)
        ]
        return sorted(found, key=lambda index: -self.contents[index].distinct)[:1]

    def source(self) -> tuple[str | None, list[int]]:
        """The platform that the file's shape shows, and the column that names each post's source."""
        platform = platform_of_headers(self.keys)
        found = self.named("source", lambda index: not self.contents[index].mostly(is_data))
        if found and key(self.block.headers[found[0]]) in ("source", "来源"):
            devices = self.contents[found[0]].share(lambda cell: DEVICE.search(as_text(cell)))
            if platform == "weibo" or devices >= 0.3:
                return "weibo", []
        return platform, found


def _has_time_of_day(cell: Any) -> bool:
    moment = parse_time(cell, "dmy")
    return moment.precision == "second" if moment else ":" in as_text(cell)
