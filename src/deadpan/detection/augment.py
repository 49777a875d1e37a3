"""SD-APRR's augmentation: a text gains its likely result and its writer's reaction."""

from collections.abc import Sequence

from deadpan.commonsense.phrases import turn
from deadpan.commonsense.relations import CommonsenseModel


def effect_and_reaction(
    commonsense: CommonsenseModel, forms: Sequence[str]
) -> tuple[str | None, str | None]:
    """The best xEffect and xReact for a passage."""
    found = commonsense.answers(forms, ("xEffect", "xReact"), 1)
    effect, reaction = (answers[0][0] if answers else None for answers in found.values())
    return effect, reaction


def added_words(effect: str | None, reaction: str | None) -> list[str]:
    """The words of "then may EFFECT and I feel REACTION", less any half that is missing."""
    result = f"then may {effect}" if effect else ""
    feeling = f"and I feel {reaction}" if reaction else ""
    return turn(f"{result} {feeling}", "I").split()
