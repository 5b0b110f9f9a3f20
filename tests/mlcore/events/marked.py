"""Fictional posts with their names marked inline, so that these tests do not depend on the tagger."""

from datetime import date

from mlcore.events import Mention
from mlcore.events.linear import shipped_models
from mlcore.events.passage import read_items, whole_post
from mlcore.events.train import marked_names
from mlcore.examples import strip_marks
from mlcore.names import Directory, Institution

START = date(2025, 3, 1).toordinal()
DIRECTORY = Directory(
    [
        Institution("东岭大学", ("岭大",)),
        Institution("东岭大学附属第一医院", ("岭大附一院",), "东岭大学"),
        Institution("东岭大学附属第二医院", ("岭大附二院",), "东岭大学"),
        Institution("澄江医科大学", ("澄医",)),
        Institution("朔方农业大学", ("朔农",)),
        Institution("海岳大学"),
    ]
)


def read(marked):
    """Any person's mark will do: the reading sees only where the names are."""
    text, marks = strip_marks(marked)
    names = [
        name._replace(linked=DIRECTORY.resolve(written), parent=DIRECTORY.parent_of(written))
        for name in marked_names(marks)
        for written in [text[name.start : name.end]]
    ]
    return text, whole_post(text, names, read_items(text, names, shipped_models()), [])


def mention(marked, day=0):
    text, reading = read(marked)
    return Mention(text, -1 if day is None else START + day, reading.items[0])


def roles(marked):
    return {person.name: person.role for person in read(marked)[1].persons}
