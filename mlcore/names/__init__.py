"""Persons, organisations and places in a text, and the directory that institutions are linked to."""

from mlcore.names.directory import Directory, Institution, shipped_institutions
from mlcore.names.entity import Entity
from mlcore.names.finder import find_names, persons
from mlcore.names.linking import institutions
from mlcore.names.people import is_masked
from mlcore.names.registers import RegisterError, from_ministry_rows, from_ror_records

__all__ = [
    "Directory",
    "Entity",
    "Institution",
    "RegisterError",
    "find_names",
    "from_ministry_rows",
    "from_ror_records",
    "institutions",
    "is_masked",
    "persons",
    "shipped_institutions",
]
