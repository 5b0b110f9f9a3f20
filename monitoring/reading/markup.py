"""Remove HTML markup and nothing else.

An HTML parser would also swallow `p<0.05，n>30`, `<论文>` and `<Nature>`, which are just what posts about research
hold. So only tags with HTML's own names and syntax count as markup.
"""

import html
import re
from html.entities import html5

_BLOCKS = (
    "p|div|br|hr|li|ul|ol|dl|dt|dd|h[1-6]|tr|table|blockquote|pre|section|article|header|footer|figure|figcaption"
    "|center|html|head|body|title|main|aside|nav|details|summary"
)
_INLINE = (
    "a|b|i|u|s|em|strong|span|font|img|sub|sup|small|big|mark|code|del|ins|strike|abbr|cite|q|wbr|label|time|td|th"
    "|tbody|thead|tfoot|caption|col|colgroup|video|audio|source|picture|iframe|embed|object|param|svg|path|g|meta"
    "|link|input|button|form|noscript|script|style|o:p|mp-?[a-z-]{1,30}"
)
#: An attribute has a value, or is one of the few that need none: `a<b and c>d` is no tag.
_ATTRIBUTE = (
    r"""(?:[a-z_:][\w:.-]*+\s*+=\s*+(?:"[^"<]*+"|'[^'<]*+'|[^\s<>]*+)"""
    r"|data-[\w-]++|allowfullscreen|controls|autoplay|loop|muted|hidden|nowrap|async|defer|alt|class|style|leaf)"
)
_TAG = re.compile(rf"<(/?)(?:({_BLOCKS})|({_INLINE}))(?![\w:-])(?:\s*+{_ATTRIBUTE})*+\s*+/?>", re.IGNORECASE | re.ASCII)
#: What an unclosed one hides is searched once only, because the search stops at the next opening.
_HIDDEN = re.compile(
    r"<!--(?:(?!<!--|-->).)*+-->|<!doctype[^<>]*+>|<(script|style)\b[^<>]*+>(?:(?!</?\1).)*+</\1>",
    re.IGNORECASE | re.DOTALL,
)
_EMOTICON = re.compile(r"""\balt=["']?(\[[^\[\]\s]{1,12}\])""")
_ENTITY = re.compile(r"&(?:#\d{1,7}|#[xX][0-9a-fA-F]{1,6}|([a-zA-Z][a-zA-Z0-9]{1,30}));")
_BREAK = "\0"  # texts hold no NUL by now


def strip_markup(text: str) -> str:
    """Tags go, block tags become line ends and entities become characters. Text without markup is unchanged."""
    if "<" in text:
        plain = _TAG.sub(_replace_tag, _HIDDEN.sub("", text))
        if plain != text:
            text = "\n".join(filter(None, map(str.strip, plain.split(_BREAK))))
    return _ENTITY.sub(_replace_entity, text) if "&" in text else text


def _replace_tag(tag: re.Match[str]) -> str:
    if tag[2]:
        return _BREAK
    name = tag[3].lower()
    if name == "img" and (emoticon := _EMOTICON.search(tag[0])):
        return emoticon[1]  # Weibo draws [怒] as a picture, and it tells how the writer feels
    return " " if tag[1] and name in ("td", "th") else ""


def _replace_entity(entity: re.Match[str]) -> str:
    if entity[1] and f"{entity[1]};" not in html5:
        return entity[0]
    return html.unescape(entity[0])
