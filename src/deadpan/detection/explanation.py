"""A verdict's reason, in one plain sentence."""

from collections.abc import Sequence

from deadpan.detection.verdict import Evidence

_CUES_NAMED = 2
_LONGEST_QUOTE = 160


def explain_tone(
    sentiment: str, cue: str | None, situation: str | None, reaction: str | None
) -> str:
    """The reason of a model that finds the cue. There is none in a sincere text."""
    if cue is None:
        feeling = f"; the writer probably feels {reaction}" if reaction else ""
        return f"It reads as sincere, and {sentiment}{feeling}."
    if situation is None:
        feeling = f": the writer probably feels {reaction}" if reaction else ""
        return f"{_quoted(cue)} does not seem to be meant{feeling}."
    feeling = f"which would leave the writer {reaction}" if reaction else "and is not meant"
    return f"{_quoted(cue)} is said of {_quoted(situation)}, {feeling}."


def _quoted(span: str) -> str:
    line = " ".join(span.split())
    return f'"{line}"' if len(line) <= _LONGEST_QUOTE else f'"{line[:_LONGEST_QUOTE]}…"'


def explain(
    sarcastic: bool, evidence: Sequence[Evidence], effect: str | None, reaction: str | None
) -> str:
    """The reason of any other model: the words that weighed most, and what was inferred."""
    sentence = "It reads as sarcastic" if sarcastic else "It reads as sincere"
    if sarcastic and (cues := _cues(evidence)):
        sentence += f", above all because of {' and '.join(cues)}"
    halves = ("may", effect), ("probably feels", reaction)
    situation = [f"{verb} {phrase}" for verb, phrase in halves if phrase]
    if situation:
        sentence += f"; the writer {' and '.join(situation)}"
    return sentence + "."


def _cues(evidence: Sequence[Evidence]) -> list[str]:
    cues: dict[str, str] = {}
    for word in sorted(evidence, key=lambda word: -word.weight):
        if word.weight > 0 and word.start is not None and word.word.strip(".,;:'\"()-"):
            cues.setdefault(word.word.lower(), f'"{word.word[:40]}"')
    return list(cues.values())[:_CUES_NAMED]
