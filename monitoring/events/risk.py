"""Rates an event's public-opinion risk with the office's weights."""

from collections.abc import Sequence
from dataclasses import asdict

from django.utils import timezone

from mlcore import risk
from monitoring.core import preferences
from monitoring.events.models import Event, Mention


def weights() -> risk.Weights:
    return risk.Weights(**preferences.get("risk_weights", {}))


def _facts(mention: Mention) -> risk.PostFacts:
    analysis = getattr(mention.post, "analysis", None)
    return risk.PostFacts(mention.day, mention.post.source, mention.post.reach, analysis and analysis.emotion)


def rate(event: Event, mentions: Sequence[Mention]) -> None:
    """Set the risk fields, without saving."""
    facts = list({mention.post_id: _facts(mention) for mention in mentions}.values())
    about, chosen = (facts, event.kind, event.stage, event.about_us), weights()
    today = max(timezone.localdate().toordinal(), min(fact.day for fact in facts))
    now, peak = risk.assess(risk.signals(*about, today), chosen), risk.peak(*about, chosen).risk
    event.risk_points, event.risk_reasons = now.points, [asdict(reason) for reason in now.reasons]
    event.risk_level = risk.LEVELS.index(now.level) if event.risk_override is None else event.risk_override
    event.peak_level, event.peak_points = risk.LEVELS.index(peak.level), peak.points
