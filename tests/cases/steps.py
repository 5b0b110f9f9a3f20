"""Short ways to take a fictional case through its steps."""

from datetime import date

from monitoring.cases import services
from monitoring.cases.deadlines import Clock
from monitoring.cases.models import Case, Finding, Measure, Step

day = date.fromisoformat


def opened(user, received="2024-09-23", event=None, persons=("何启明",), origin="report", **fields):
    case = Case(title="数据问题核查", received_on=day(str(received)), origin=origin, **fields)
    return services.open_case(
        user, case, event=event, persons=persons, kind="fabrication", reporter="苏晚晴 13900000000"
    )


def take(case, act, on, **fields):
    step = Step(case=case, user=case.owner, act=act, on=day(str(on)), **fields)
    services.put(case, case.owner, step)
    case.refresh_from_db()
    return step


def find(case, outcome):
    for finding in Finding.objects.filter(party__case=case):
        finding.outcome = outcome
        services.put(case, case.owner, finding)


def impose(case, sanction, ends_on=None, **fields):
    measure = Measure(party=case.parties.first(), sanction=sanction, ends_on=ends_on and day(ends_on), **fields)
    services.put(case, case.owner, measure)
    return measure


def inquire(case, on="2024-10-08"):
    take(case, "accept", on)
    take(case, "inquire", on)


def decide(case):
    inquire(case)
    find(case, "misconduct")
    for party in case.parties.all():
        take(case, "notice", "2024-11-01", party=party)
    return take(case, "decide", "2024-11-20")


def clear(case, statement="经调查，未发现科研失信行为。"):
    inquire(case)
    find(case, "unfounded")
    return take(case, "clear", "2024-11-20", statement=statement)


def deadlines(case, today="2024-10-01"):
    return {each.code: each for each in Clock(today=day(today)).of_case(Case.objects.in_full().get(pk=case.pk))}
