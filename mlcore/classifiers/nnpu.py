"""Non-negative PU learning: the token TextCNN, with a risk that allows for positives among the unlabelled texts."""

from functools import partial

from mlcore.classifiers.holdback import Fold
from mlcore.classifiers.prior import class_prior
from mlcore.classifiers.textcnn import Loss, TokenTextCNN


class NonNegativePU(TokenTextCNN):
    method = "nnpu"

    prior: float

    def _loss(self, train: Fold, held: Fold) -> Loss:
        from mlcore.classifiers.training.loop import nnpu_loss

        return partial(nnpu_loss, prior=self.prior or class_prior(train, held))
