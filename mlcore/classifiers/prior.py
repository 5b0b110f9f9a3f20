"""Estimating how many positives hide among the unlabelled texts."""

import numpy as np

from mlcore.classifiers.base import UNLABELLED
from mlcore.classifiers.exact import Floats
from mlcore.classifiers.holdback import Fold


def class_prior(train: Fold, held: Fold) -> float:
    """Estimated from a quick logistic model that tells labelled positives from all other texts."""
    from sklearn.feature_extraction.text import HashingVectorizer
    from sklearn.linear_model import LogisticRegression

    if not len(held.rows(UNLABELLED)):
        return 0.0
    vectorizer = HashingVectorizer(analyzer=list, n_features=2**17)
    model = LogisticRegression(class_weight="balanced", solver="liblinear", random_state=0)
    model.fit(vectorizer.transform(train.words), train.positive)
    scores = model.decision_function(vectorizer.transform(held.words))
    return estimate_prior(scores[held.positive], scores[held.rows(UNLABELLED)])


def estimate_prior(positive_scores: Floats, unlabelled_scores: Floats) -> float:
    """The share of positives among unlabelled texts.

    If a cut passes the share r of held-back positives and the share q of unlabelled texts, it is at most q / r.
    This is the least such bound over cuts with r of a quarter or more. One is added to the count behind q,
    so that a small sample never gives zero.
    """
    cuts = np.sort(positive_scores)
    recall = 1 - np.searchsorted(cuts, cuts) / len(cuts)
    passed = len(unlabelled_scores) - np.searchsorted(np.sort(unlabelled_scores), cuts)
    bounds = (passed + 1) / (len(unlabelled_scores) + 1) / recall
    return min(float(bounds[recall >= 0.25].min()), 0.9)
