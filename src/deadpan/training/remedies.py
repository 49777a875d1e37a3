"""Departures from SD-APRR's published training, each of which can be tested alone."""

from typing import NamedTuple


class Remedies(NamedTuple):
    """For networks on word vectors. The defaults are the paper's training.

    Attributes:
        dropout: the share of each word vector's numbers that training sets to zero.
        weight_decay: Adam's, on the mean loss. None is the paper's λ, which comes to about 6e-6.
        class_weights: the sarcastic rows together weigh as much in the loss as the sincere.
        averaging: what is scored and kept is a moving average of the weights.
        centred_masks: SD-APRR's masks are those of `CentredMaskLayer`.
        split_rates: the graph's updates learn at 0.0002 and the rest at 0.002, not all at 0.001.
    """

    dropout: float = 0.0
    weight_decay: float | None = None
    class_weights: bool = False
    averaging: bool = False
    centred_masks: bool = False
    split_rates: bool = False


AS_PUBLISHED = Remedies()
