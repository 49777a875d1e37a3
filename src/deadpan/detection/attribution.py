"""How a folder of format 1 turns each word's share of the logit into its weight as evidence."""

from collections.abc import Mapping, Sequence

_DISCOUNT = 0.25
_FUNCTION_WORDS = frozenset(
    """
    . , ; : ' " ( ) - a an the this that these those i me my we us our you your he him his she her
    it its they them their i'm im i've it's that's you're am is are was were be been being has have
    had do does did will would can may to of in on at for with by from as about up out and or then
    """.split()  # noqa: SIM905
)


def weigh(
    forms: Sequence[str], shares: Sequence[float], factors: Mapping[str, float]
) -> list[float]:
    """Each word's share, discounted for function words and plain punctuation.

    Attention copies the sentence's meaning into words such as "the", so they hold large shares
    although deleting them changes little. `factors` says, for words that a model has them for,
    how much more than usual their deletion changes.
    """
    return [
        share * factors.get(form, 1.0) * (_DISCOUNT if form in _FUNCTION_WORDS else 1.0)
        for form, share in zip(forms, shares, strict=True)
    ]
