"""An RSS, Atom or JSON feed."""

import re
import tempfile
from contextlib import suppress
from pathlib import Path

from django.utils.translation import gettext as _

from monitoring import outbound
from monitoring.core.errors import PortalError
from monitoring.reading import EmptyFileError, open_file
from monitoring.sources import intake
from monitoring.sources.models import Source

# A server's "try later" in plain text, HTML or a flat JSON object must not become a post.
_FEED = re.compile(rb"<(?:rss|feed|rdf:RDF)\b")
_JSON_LIST = re.compile(rb'(?:\xef\xbb\xbf)?\s*(?:\[|\{.*?":\s*\[)', re.DOTALL)

check = outbound.check_url


def collect(source: Source) -> None:
    with intake.changed_page(source) as reply:
        if reply is None:
            return
        if not (_FEED.search(reply.body[:5000]) or _JSON_LIST.match(reply.body)):
            raise PortalError(
                _("This address gives no feed. If it is a web page, add it as a page that lists notices.")
            )
        with tempfile.TemporaryDirectory() as folder, suppress(EmptyFileError):
            path = Path(folder, "feed")
            path.write_bytes(reply.body)
            intake.take_in(source, open_file(path))
