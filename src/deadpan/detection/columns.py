"""A verdict as flat, typed columns: the same in files, data frames and Spark."""

from deadpan.detection.verdict import Verdict

PREFIX = "deadpan_"
JOINER = "; "

VERDICT_COLUMNS: dict[str, type] = {
    "sarcastic": bool,
    "probability": float,
    "sentence": str,
    "effect": str,
    "reaction": str,
    "explanation": str,
    "evidence": str,
    "warnings": str,
    "error": str,
    "sentiment": str,
    "cue": str,
    "situation": str,
}


def flat_verdict(verdict: Verdict) -> dict[str, object]:
    """One value, or None, for each of `VERDICT_COLUMNS`."""
    flat = {name: getattr(verdict, name) for name in VERDICT_COLUMNS}
    if verdict.evidence is not None:
        flat["evidence"] = JOINER.join(word.word for word in verdict.strongest())
    flat["warnings"] = JOINER.join(verdict.warnings)
    return flat
