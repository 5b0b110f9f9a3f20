"""A block's layout: ours if it is our own export, else the detected one, and in both cases the user's last word."""

from collections.abc import Mapping, Sequence

from django.utils.translation import gettext as _

from monitoring.reading import own
from monitoring.reading.blocks import Block
from monitoring.reading.contents import Contents
from monitoring.reading.detection import Detector
from monitoring.reading.errors import ReadError
from monitoring.reading.layout import FIELDS, Layout
from monitoring.reading.times import is_clock
from monitoring.reading.vocabulary import key


def find_layout(block: Block, chosen: Mapping[str, Sequence[str]], *, strict: bool) -> Layout:
    """The detected layout, corrected by the user's choice.

    A chosen name that the block lacks is an error if `strict`; later sheets may name their columns otherwise.
    """
    layout = _own_layout(block) if own.is_export(block.headers) else Detector(block).layout()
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
