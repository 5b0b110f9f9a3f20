"""The ledger, with one row for each person and allegation. It is in Chinese, and never holds the reporter."""

from collections.abc import Iterable, Iterator

from monitoring.cases.choices import Act, Origin, Outcome, Sanction, State
from monitoring.cases.ledger import columns
from monitoring.cases.ledger.cells import UNDATED
from monitoring.cases.models import Case, Measure, Party, Step, Target
from monitoring.events.choices import Kind

_SPELLINGS = {name: spellings[0] for name, spellings in columns.HEADERS.items() if name != "ends_on"} | {
    act.value: spellings[0] for act, spellings in columns.STEP_HEADERS.items()
}
HEADER = list(_SPELLINGS.values())


def _one_line(text: str) -> str:
    return " ".join(text.split())


def _day(step: Step) -> str:
    return UNDATED if step.undated else f"{step.on}" + (f"（{step.months}个月）" if step.months else "")


def _measure(measure: Measure) -> str:
    name = columns.NUMBERS[measure.sanction - 1] + columns.SANCTIONS[Sanction(measure.sanction)][0]
    return (
        name + f"（至{measure.ends_on}）" * bool(measure.ends_on) + f"：{_one_line(measure.note)}" * bool(measure.note)
    )


def _target(target: Target) -> str:
    return f"{target.due_on}{f'（{target.met_on}完成）' * bool(target.met_on)} {_one_line(target.title)}"


def _of_case(case: Case) -> dict[str, str]:
    steps = [step for step in case.steps.all() if not step.party_id]
    return {
        **{name: str(getattr(case, name)) for name in ("reference", "title", "received_on", "summary", "papers")},
        **{name: str(getattr(case, name)) for name in ("grants", "owner", "rule_set")},
        **{act.value: "\n".join(_day(step) for step in steps if step.act == act) for act in Act},
        "origin": columns.ORIGINS[Origin(case.origin)][0],
        "state": columns.STATES[State(case.state)][0],
        "statement": next((step.statement for step in reversed(steps) if step.statement), ""),
        "targets": "\n".join(map(_target, case.targets.all())),
    }


def _of_party(case: Case, party: Party) -> Iterator[dict[str, str]]:
    """A person's measures stand in the first of their rows."""
    person = {"person": party.name, "unit": party.unit}
    if notices := [_day(step) for step in case.steps.all() if step.party_id == party.pk]:
        person[Act.NOTICE] = "\n".join(notices)
    findings = [
        {
            "kind": columns.KINDS[Kind(finding.kind)][0],
            "allegation": finding.allegation,
            "outcome": columns.OUTCOMES[Outcome(finding.outcome)][0],
        }
        for finding in party.findings.all()
    ] or [{}]
    findings[0]["measures"] = "\n".join(map(_measure, party.measures.all()))
    return (person | finding for finding in findings)


def rows(cases: Iterable[Case]) -> Iterator[list[str | None]]:
    """The cases must be loaded `in_full`."""
    for case in cases:
        shared = _of_case(case)
        for own in [row for party in case.parties.all() for row in _of_party(case, party)] or [{}]:
            yield [own.get(name) or shared.get(name) or None for name in _SPELLINGS]
