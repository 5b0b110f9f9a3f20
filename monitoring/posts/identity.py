"""What makes a post the same post. Changing this would make every stored post look new."""

import re
from hashlib import blake2b

from django.conf import settings

from monitoring.reading import Batch

_WRITTEN = re.compile(r"p[0-9a-f]{16}")


def _number(digest: bytes) -> int:
    return int.from_bytes(digest, "big", signed=True)


def written(fingerprint: int) -> str:
    """The form in exports. The letter keeps a spreadsheet from taking it for a number."""
    return f"p{fingerprint & 0xFFFF_FFFF_FFFF_FFFF:016x}"


def fingerprints(batch: Batch) -> list[int]:
    """From source, time, text, and the id or else the link and author; the same in every portal.

    A link or nickname may change between crawls, so neither counts where there is an id.
    """
    return [
        _number(bytes.fromhex(given[1:]))
        if given and _WRITTEN.fullmatch(given)
        else _number(blake2b(f"{source}\0{id_ or f'{url} {author}'}\0{time}\0{text}".encode(), digest_size=8).digest())
        for given, source, id_, url, author, time, text in zip(
            batch.fingerprints,
            batch.sources,
            batch.ids,
            batch.urls,
            batch.authors,
            batch.times,
            batch.texts,
            strict=True,
        )
    ]


def author_hashes(batch: Batch) -> list[str | None]:
    """Keyed, so that they count voices without telling who spoke."""
    key = blake2b(settings.SECRET_KEY.encode(), person=b"authors").digest()
    return [
        "a" + blake2b(author.encode(), key=key, digest_size=8).hexdigest() if author else given
        for author, given in zip(batch.authors, batch.author_hashes, strict=True)
    ]
