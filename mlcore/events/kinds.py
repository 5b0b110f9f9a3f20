"""The kind of misconduct that a text speaks of."""

import re

from mlcore.events.lexicon import KIND_CUES, words
from mlcore.events.linear import Features, Softmax, worded

HEADLINE = 60
_READ = 3000
_SURE = 0.6
_SETTLED = 4.0  # a telling phrase in the headline
_LEAD = 400  # past this, a weak cue is most likely about something else
_TELLING = 1.3  # with a cue this strong, the text does say what kind it is
_KIND_CUES = [(kind, weight, re.compile(words(cues))) for kind, weight, cues in KIND_CUES]


def kind_votes(folded: str) -> dict[str, float]:
    """Each kind's strongest cue. One in the headline counts double, since bodies also quote rules and other cases."""
    votes: dict[str, float] = {}
    for kind, weight, cue in _KIND_CUES:
        if match := cue.search(folded, 0, len(folded) if weight > 2 else _LEAD):
            early = 1 + (match.start() < HEADLINE) - match.start() / 10_000
            votes[kind] = max(votes.get(kind, 0), weight * early)
    return votes


def kind_features(skeleton: str, votes: dict[str, float]) -> Features:
    best = max(votes, key=votes.__getitem__, default="none")
    return worded(skeleton, [f"best {best}", f"best {best} {int(votes.get(best, 0) / 2.95)}", *votes])


def kind_of(skeleton: str, model: Softmax) -> str:
    """A kind that no cue backs needs a confident model; a guess would put words in the accuser's mouth."""
    votes = kind_votes(skeleton[:_READ])
    settled = [kind for kind, vote in votes.items() if vote >= _SETTLED]
    if len(settled) == 1:
        return settled[0]
    chances = model.chances(kind_features(skeleton, votes))
    allowed = settled or [k for k, chance in chances.items() if k in votes or (chance >= _SURE and k != "unspecified")]
    if max(votes.values(), default=0) < _TELLING:
        allowed.append("unspecified")
    return max(allowed, key=chances.__getitem__)
