"""Work out a layout: by the headers where those say, and else by the columns' contents."""

import re
from collections.abc import Callable
from typing import Any

from monitoring.reading.blocks import Block
from monitoring.reading.cells import as_text, parse_count, parse_id, parse_name, parse_url
from monitoring.reading.contents import SAMPLE_CELLS, Contents, is_data, is_date, is_number, is_prose, names_time
from monitoring.reading.layout import Layout
from monitoring.reading.platforms import DEVICE, VIDEO_SITES, platform_of_headers, platform_of_url
from monitoring.reading.times import is_clock, parse_time
from monitoring.reading.vocabulary import ABOUT_COMMENT, OTHER, PROFILE, SITE_ROLES, SOMEONE_ELSES, key, roles_of

_LONG_ID = re.compile(r"[3-9]\d{15}|[0-9a-f]{24}")  # Weibo's and Xiaohongshu's
_NOT_A_POST_URL = re.compile(r"\.(?:jpe?g|png|gif|webp|mp4)\b|img|pic|cdn|video\.|/u/|/people/|/profile|search", re.I)
_TEXT_HINT = re.compile("内容|正文|文本|标题|content|text|title")
_DAY = 86400
_SHORTEST_PROSE = 27  # mean bytes a cell; names and departments are shorter


class Detector:
    def __init__(self, block: Block) -> None:
        self.block = block
        self.keys = [key(header) for header in block.headers]
        self.contents = [Contents(column) for column in block.columns]
        self.platform = platform_of_headers(self.keys)
        special = SITE_ROLES.get(self.platform or "", {})
        self.roles = [special.get(key(header), roles_of(header)) for header in block.headers]
        #: Columns whose header says nothing, which only their contents can place.
        self.unknown = [i for i, name in enumerate(self.keys) if not self.roles[i] and not OTHER.search(name)]

    def layout(self) -> Layout:
        body = self.body()
        self.keep_to(body)
        parts = [self.named(role, self.holds_words) for role in ("title", "excerpt")]
        counts = {role: self.named(role, self.holds_counts) for role in ("reposts", "comments", "likes")}
        about_posts = body or any(parts) or counts["reposts"] or counts["comments"]
        profiles = not about_posts and sum(bool(PROFILE.fullmatch(name)) for name in self.keys) >= 2
        if not profiles:
            body = body + self.named("description", self.holds_words) or self.unnamed_body(beside_title=any(parts))
        layout = Layout([part for part in (*parts, body) if part], lists_profiles=profiles)
        text = layout.indexes("text")
        self.unknown = [index for index in self.unknown if index not in text]
        layout.platform, source = self.source()
        layout.fields = {
            **self.times(),
            **counts,
            "id": self.id(text),
            "url": self.url(),
            "author": self.named("author", lambda i: self.contents[i].mostly(parse_name)),
            "source": source,
            "label": self.named("label", lambda i: self.roles[i]["label"] == 0 or self.contents[i].distinct <= 3)[:1],
            **{role: self.named(role, lambda i: True)[:1] for role in ("bid", "user_id")},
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
        contents = self.contents[index]
        return (
            contents.share(lambda cell: isinstance(cell, str) or is_prose(cell)) > 0 and contents.share(parse_url) < 0.9
        )

    def holds_counts(self, index: int) -> bool:
        contents = self.contents[index]
        return contents.share(lambda cell: parse_count(cell) is not None) > 0.2 and contents.mean_length < 20

    def body(self) -> list[int]:
        def fits(index: int) -> bool:  # 评论 is as often a count as a comment, and 微博 a site as a post
            contents = self.contents[index]
            return self.roles[index]["body"] == 0 or (contents.mostly(is_prose) and not self.holds_counts(index))

        found = [i for i in self.named("body", fits) if self.contents[i].cells or self.roles[i]["body"] == 0]
        if not any(self.roles[index]["body"] == 0 for index in found) and self.named("description", self.holds_words):
            found = [index for index in found if not ABOUT_COMMENT.match(self.keys[index])]
        # In a file of comments the post that they answer is repeated beside each.
        most = max((self.contents[index].distinct for index in found), default=0)
        return sorted(found, key=lambda index: self.contents[index].distinct * 2 <= most)

    def keep_to(self, body: list[int]) -> None:
        """Where a row has both a post and a comment, take the time, id and author of the one whose text is read."""
        kinds = [bool(ABOUT_COMMENT.match(self.keys[index])) for index in body]
        if not any(kinds):
            return
        for role in ("time", "id", "author", "likes"):
            having = [index for index, roles in enumerate(self.roles) if role in roles]
            wrong = [index for index in having if bool(ABOUT_COMMENT.match(self.keys[index])) != kinds[0]]
            for index in wrong if len(wrong) < len(having) else []:
                self.roles[index] = {name: tier for name, tier in self.roles[index].items() if name != role}

    def unnamed_body(self, *, beside_title: bool) -> list[int]:
        def weight(index: int) -> float:
            contents = self.contents[index]
            hinted = 3 if _TEXT_HINT.search(self.keys[index]) else 1
            return contents.mean_length * hinted * (contents.distinct / len(contents.cells)) ** 0.5

        if self.block.origin == "lines":
            return [0]
        hinted = [
            index
            for index, name in enumerate(self.keys)
            if not self.roles[index] and _TEXT_HINT.search(name) and not SOMEONE_ELSES.search(name)
        ]
        prose = [index for index in sorted({*self.unknown, *hinted}) if self.contents[index].mostly(is_prose)]
        if not prose:
            return []
        best = max(prose, key=weight)
        if beside_title:
            return [best] if weight(best) >= 5 * _SHORTEST_PROSE else []
        return [best] if weight(best) >= _SHORTEST_PROSE or len(self.keys) == 1 or not any(self.keys) else []

    def times(self) -> dict[str, list[int]]:
        def dated(index: int) -> bool:
            contents = self.contents[index]
            return (
                contents.share(names_time) > 0.2 and not contents.mostly(is_clock) and not contents.mostly(_is_rounded)
            )

        posted, crawled = self.named("time", dated), self.named("crawled", dated)
        if not posted:
            posted = [index for index in self.unknown if self.contents[index].mostly(is_date)]
            posted = posted or [index for index in self.unknown if self.holds_numbered_times(index)]
        if self.block.is_grid and len(posted) > 1:  # in JSON they may be one field at several depths
            earliest = min(posted, key=lambda index: self.contents[index].typical_time)
            later = [index for index in posted if self.is_crawl_time(index, earliest)]
            posted, crawled = [index for index in posted if index not in later], crawled or later
        posted.sort(key=lambda i: (not self.contents[i].mostly(_has_time_of_day), self.contents[i].typical_time))
        clocks = [
            index
            for index, roles in enumerate(self.roles)
            if ("time" in roles or not self.keys[index]) and self.contents[index].mostly(is_clock)
        ]
        apart = bool(posted) and not self.contents[posted[0]].mostly(_has_time_of_day)
        return {"time": posted, "crawled": crawled[:1], "clock": clocks[:1] if apart else []}

    def is_crawl_time(self, index: int, earliest: int) -> bool:
        """A post is older than its crawl, and only the post's time is ever yearless or relative."""
        times, posted = self.contents[index].epochs, self.contents[earliest].epochs
        if not times:
            return False
        if posted:
            return self.contents[index].typical_time > self.contents[earliest].typical_time + _DAY
        return not self.keys[index] or times[-1] - times[0] < _DAY  # else it may be the post's time written in full

    def holds_numbered_times(self, index: int) -> bool:
        """Epochs or day counts. User ids and counts can look like them, but scatter wider or stay the same."""
        contents = self.contents[index]
        if contents.distinct < 5 or "id" in self.keys[index] or contents.share(is_number) < 1:
            return False
        return bool(contents.epochs) and contents.epochs[0] > 1.25e9 and contents.epochs[-1] < 2e9

    def id(self, text: list[int]) -> list[int]:
        def identifies(index: int) -> bool:
            """An id that many different texts share is the writer's, or the parent post's."""
            pairs = {
                (found, "".join(as_text(self.block.columns[part][row])[:20] for part in text))
                for row in range(min(len(self.block.lines), SAMPLE_CELLS))
                if (found := parse_id(self.block.columns[index][row]))
            }
            return len(pairs) < 5 or len({found for found, _text in pairs}) > 0.7 * len(pairs)

        def is_long(index: int) -> bool:
            return self.contents[index].mostly(lambda cell: _LONG_ID.fullmatch(as_text(cell).strip()))

        def from_the_site(index: int) -> bool:  # and not a database's row number
            return self.contents[index].mean_length > 7 and identifies(index)

        found = [index for index in self.named("id", from_the_site) if self.contents[index].cells]
        return found or self.named("id", identifies) or [i for i in self.unknown if is_long(i) and identifies(i)][:1]

    def url(self) -> list[int]:
        def on_video_site(index: int) -> bool:
            return self.contents[index].mostly(lambda cell: platform_of_url(parse_url(cell)) in VIDEO_SITES)

        def is_post_url(cell: Any) -> bool:
            return bool(parse_url(cell)) and not _NOT_A_POST_URL.search(cell.split("?")[0])

        named = self.named("url", lambda index: self.contents[index].share(parse_url) > 0)
        videos = list(filter(on_video_site, self.named("video_url", on_video_site)))
        unnamed = [
            index
            for index in self.unknown
            if "url" not in self.keys[index] and self.contents[index].mostly(is_post_url)
            if self.contents[index].distinct * 2 > len(self.contents[index].cells)
        ]
        return named or videos or sorted(unnamed, key=lambda index: -self.contents[index].distinct)[:1]

    def source(self) -> tuple[str | None, list[int]]:
        """The platform that the file's shape shows, and the column that names each post's source."""
        found = self.named("source", lambda index: not self.contents[index].mostly(is_data))
        if found and self.keys[found[0]] in ("source", "来源"):
            devices = self.contents[found[0]].share(lambda cell: DEVICE.search(as_text(cell)))
            if self.platform == "weibo" or devices >= 0.3:
                return "weibo", []
        return self.platform, found


def _has_time_of_day(cell: Any) -> bool:
    moment = parse_time(cell, "dmy")
    return moment.precision == "second" if moment else ":" in as_text(cell)


def _is_rounded(cell: Any) -> bool:
    """Epoch milliseconds that Excel once showed as 1.76522E+12: hours out, though they look whole again."""
    return bool(re.fullmatch(r"\d{6}0{7}", as_text(cell)))
