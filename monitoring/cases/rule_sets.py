"""The rule set that a new portal starts with."""

from monitoring.cases.choices import Period, Unit
from monitoring.cases.models import RuleSet

NAME = "科研失信行为调查处理规则（2022）"
PERIODS = {
    Period.ACCEPTANCE: [15, Unit.WORKING_DAYS],  # Art. 14
    Period.MEDIA_ACCEPTANCE: [15, Unit.WORKING_DAYS],  # the Rules set none, so this is the office's own policy
    Period.INQUIRY: [6, Unit.MONTHS],  # Art. 25
    Period.INFORM: [15, Unit.WORKING_DAYS],  # Art. 24
    Period.REPORT_UP: [10, Unit.WORKING_DAYS],  # Art. 36
    Period.APPEAL: [15, Unit.WORKING_DAYS],  # Art. 41
    Period.APPEAL_ACCEPTANCE: [15, Unit.WORKING_DAYS],  # Art. 41, 42
    Period.REVIEW: [90, Unit.WORKING_DAYS],  # Art. 43
}


def standard() -> RuleSet:
    """The first rule set, which new cases are offered."""
    return RuleSet.objects.order_by("pk").first() or RuleSet.objects.get_or_create(name=NAME, periods=PERIODS)[0]
