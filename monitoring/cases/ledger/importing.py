"""Stores a ledger's cases: all of them or none."""

from pathlib import Path
from typing import NamedTuple

from django.db import transaction
from django.utils.translation import gettext as _
from django.utils.translation import gettext_noop

from monitoring.accounts.models import User
from monitoring.cases import rule_sets, services
from monitoring.cases.ledger.reading import BadRows, Draft, read
from monitoring.cases.models import Case, Finding, Measure, Note, RuleSet, SealedReporter, Step, Target
from monitoring.cases.procedure import position
from monitoring.core.database import exclusive


class Result(NamedTuple):
    added: int
    present: int


def _store(draft: Draft, user: User) -> None:
    case, reached = draft.case, position(draft.steps)
    case.owner, case.state, case.suspended = user, reached.state, reached.suspended
    case.save()
    case.members.add(user)
    for person in draft.people:
        person.party.case = case
        person.party.save()
        for finding in person.findings:
            finding.party = person.party
        for measure in person.measures:
            measure.party = person.party
    for step in draft.steps:
        step.case, step.user = case, user
    for target in draft.targets:
        target.case = case
    if draft.note:
        Note.objects.create(case=case, user=user, text=draft.note)
    if draft.reporter:
        SealedReporter.objects.create(case=case, identity=draft.reporter)
    services.log(case, user, gettext_noop("Imported from a ledger"), f"{case.reference} {case.title}")


def _new(drafts: list[Draft]) -> list[Draft]:
    """A case that is already here is left as it is, since the portal's record may be the later one."""
    keys = set(Case.objects.values_list("ledger_key", flat=True))
    received = dict(Case.objects.values_list("reference", "received_on"))
    new, faults = [], []
    for draft in drafts:
        case = draft.case
        if case.ledger_key in keys or received.get(case.reference) == case.received_on:
            continue
        if case.reference in received:
            faults.append((draft.line, _("This case number is taken.")))
        keys.add(case.ledger_key)
        new.append(draft)
    if faults:
        raise BadRows(faults)
    return new


def import_ledger(user: User, path: Path, name: str) -> Result:
    """The user becomes the owner and only member of each new case."""
    drafts = read(path, name)
    with exclusive("ledger"), transaction.atomic():
        standard, named = rule_sets.standard(), RuleSet.objects.in_bulk(field_name="name")
        new = sorted(_new(drafts), key=lambda draft: not draft.case.reference)
        numbers: dict[int, int] = {}
        for draft in new:
            case, year = draft.case, draft.case.received_on.year
            case.rule_set = named.get(draft.rule_set, standard)
            if not case.reference:
                numbers[year] = numbers[year] + 1 if year in numbers else services.next_number(year)
                case.reference = services.reference(year, numbers[year])
            _store(draft, user)
        people = [person for draft in new for person in draft.people]
        Finding.objects.bulk_create(finding for person in people for finding in person.findings)
        Measure.objects.bulk_create(measure for person in people for measure in person.measures)
        Step.objects.bulk_create(step for draft in new for step in draft.steps)
        Target.objects.bulk_create(target for draft in new for target in draft.targets)
    return Result(len(new), len(drafts) - len(new))
