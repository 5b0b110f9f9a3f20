"""Fictional posts, for trying the portal out."""

from datetime import timedelta
from pathlib import Path

import orjson
from django.utils import timezone
from django.utils.translation import gettext as _

from monitoring.accounts.models import User
from monitoring.imports.models import Import
from monitoring.imports.services import import_records

MARK = "（虚构示例）"


def loaded() -> Import | None:
    return Import.objects.filter(via=Import.Via.DEMO, state=Import.State.DONE).first()


def load(user: User | None = None) -> Import:
    """Dated so that the newest posts are yesterday's. Loading twice adds nothing."""
    if present := loaded():
        return present
    records = [orjson.loads(line) for line in Path(__file__).with_name("demo_posts.jsonl").read_bytes().splitlines()]
    for record in records:
        day = timezone.localdate() - timedelta(days=record.pop("days_ago") + 1)
        record |= {"published_at": f"{day} {record.pop('time')}", "source": record["source"] + MARK}
    return import_records(records, name=_("Fictional demo posts"), via=Import.Via.DEMO, user=user)
