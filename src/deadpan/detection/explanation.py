"""A verdict's reason, in one plain sentence."""

from collections.abc import Sequence

from deadpan.detection.verdict import Evidence

_CUES_NAMED = 2


def explain(
    sarcastic: bool, evidence: Sequence[Evidence], effect: str | None, reaction: str | None
) -> str:
    """Name the words that weighed most for sarcasm, and the situation that was inferred."""
    sentence = "It reads as sarcastic" if sarcastic else "It reads as sincere"
    if sarcastic and (cues := _cues(evidence)):
        sentence += f", above all because of {' and '.join(cues)}"
    situation = [f"may {effect}"] * bool(effect) + [f"probably feels {reaction}"] * bool(reaction)
    if situation:
        sentence += f"; the writer {' and '.join(situation)}"
    return sentence + "."


def _cues(evidence: Sequence[Evidence]) -> list[str]:
    cues: dict[str, str] = {}
    for word in sorted(evidence, key=lambda word: -word.weight):
        if word.weight > 0 and word.start is not None and word.word.strip(".,;:'\"()-"):
            cues.setdefault(word.word.lower(), f'"{word.word[:40]}"')
    return list(cues.values())[:_CUES_NAMED]
