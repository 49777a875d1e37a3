"""SD-APRR's augmentation: a text gains its likely result and its writer's reaction."""

from deadpan.commonsense.phrases import turn


def added_words(effect: str | None, reaction: str | None) -> list[str]:
    """The words of "then may EFFECT and I feel REACTION", less any half that is missing."""
    result = f"then may {effect}" if effect else ""
    feeling = f"and I feel {reaction}" if reaction else ""
    return turn(f"{result} {feeling}", "I").split()
