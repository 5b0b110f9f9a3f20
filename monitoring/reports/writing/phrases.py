"""Dates, lists and shares in the report's language."""

from collections import Counter
from collections.abc import Iterable
from datetime import date

from django.utils import formats, translation
from django.utils.translation import gettext as _
from django.utils.translation import ngettext

from monitoring.events.choices import Level

_DIGITS = "一二三四五六七八九"


def in_chinese() -> bool:
    return (translation.get_language() or "").startswith("zh")


def sentences(*parts: str) -> str:
    return ("" if in_chinese() else " ").join(filter(None, parts))


def listed(parts: Iterable[object]) -> str:
    return ("、" if in_chinese() else ", ").join(map(str, parts))


def clauses(parts: Iterable[str]) -> str:
    return "；".join(parts) + "。" if in_chinese() else "; ".join(parts) + "."


def quoted(text: str) -> str:
    return f"“{text}”"


def numbered(number: int, level: int) -> str:
    """一、 then （一） then 1., as official documents number their parts. Up to 99."""
    if not in_chinese() or level > 2:
        return f"({number}) " if level == 2 else f"{number}. "
    tens, ones = divmod(number, 10)
    numeral = _DIGITS[tens - 1] * (tens > 1) + "十" * (tens > 0) + _DIGITS[ones - 1] * (ones > 0)
    return f"{numeral}、" if level == 1 else f"（{numeral}）"


def day(when: date | int, *, year: bool = True) -> str:
    when = date.fromordinal(when) if isinstance(when, int) else when
    return formats.date_format(when, "DATE_FORMAT" if year else "n月j日" if in_chinese() else "M j")


def span(first: date, last: date) -> str:
    if first == last:
        return day(first)
    end = day(last, year=first.year != last.year or not in_chinese())
    return _("%(first)s to %(last)s") % {"first": day(first), "last": end}


def posts(count: int) -> str:
    return ngettext("%(n)s item", "%(n)s items", count) % {"n": count}


def events(count: int) -> str:
    return ngettext("%(n)s matter", "%(n)s matters", count) % {"n": count}


def level(value: int) -> str:
    return _("level %(colour)s") % {"colour": Level(value).label.lower()}


def share(part: int, whole: int) -> str:
    return _("under one percent") if 0 < part * 100 < whole else f"{part / max(1, whole):.0%}"


def shares(counts: Counter[str], most: int = 3) -> str:
    return listed(
        _("%(name)s (%(posts)s, %(share)s)") % {"name": name, "posts": posts(n), "share": share(n, counts.total())}
        for name, n in counts.most_common(most)
    )


def platform(source: str | None) -> str:
    """Files name platforms in many ways, such as `weibo-hot-search`."""
    names = {
        "weibo": _("Weibo"),
        "wechat": _("WeChat"),
        "zhihu": _("Zhihu"),
        "xiaohongshu": _("Xiaohongshu"),
        "tieba": _("Tieba"),
        "douyin": _("Douyin"),
        "bilibili": _("Bilibili"),
        "kuaishou": _("Kuaishou"),
        "toutiao": _("Toutiao"),
        "douban": _("Douban"),
        "news": _("news sites"),
        "pubpeer": "PubPeer",
    }
    return names.get(source.lower().split("-")[0], source[:60]) if source else _("an unnamed platform")
