"""SD-APRR's augmentation: a text gains its likely result and its writer's reaction."""

from deadpan.commonsense.phrases import turn


def added_words(effect: str | None, reaction: str | None) -> list[str]:
    """The words of "then may EFFECT and I feel REACTION", less any half that is missing."""
    result = f"then may {effect}" if effect else ""
    feeling = f"and I feel {reaction}" if reaction else ""
    return turn(f"{result} {feeling}", "I").split()


def clause_heads(effect: str | None, reaction: str | None) -> list[int]:
    """For each added word, its head among them, or -1 if it hangs from the text's root.

    The third word of each half is its verb, and the others depend on it.
    """
    heads: list[int] = []
    for half in (added_words(effect, None), added_words(None, reaction)):
        verb = len(heads) + 2
        heads += [-1 if place == 2 else verb for place in range(len(half))]
    return heads
