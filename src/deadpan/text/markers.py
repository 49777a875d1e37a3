"""Telling a sarcasm marker in use from one that is only mentioned, or means something else."""

import re

_NEARBY = 200
_MENTIONED = re.compile(
    r"(?:\b(?:no|not|non|without|zero|of|about|the|a|an|some|any|my|your|his|their|isn't"
    r"|detect\w*|us(?:e|es|ed|ing)|add\w*|hashtag|tag)"
    r"|(?:^|[.,!?] )(?:this|that|it) (?:is|was))[ -]*$",
    re.IGNORECASE,
)
_RATE_OR_SWITCH = re.compile(
    r"(?:(?:\b|\d)(?:[kmgt]i?(?:b|bit|byte)s?|bits|bytes)|\d ?(?:[kcm]?m|ft|frames|req\w*|packets)"
    r"|\b(?:dir|del|rd|rmdir|xcopy|robocopy|findstr|attrib|regsvr32)(?: \S*[\\/*.:]\S*){0,3}"
    r"|\.(?:exe|msi|bat)|\s/[a-z])\s*$",
    re.IGNORECASE,
)
_RUNS_ON = re.compile(r" +[a-z]")
_IS_THE_SUBJECT = re.compile(r" +(?:is|isn't|was|can|does|doesn't|has|and|in|detect\w*)\b")


def is_used(text: str, start: int, end: int) -> bool:
    """Whether the marker at `text[start:end]` says that the text is sarcastic."""
    before = text[max(0, start - _NEARBY) : start].rpartition("\n")[2]
    after = text[end : end + _NEARBY].partition("\n")[0]
    if _is_quoted(before, after) or after.lstrip().startswith("?"):
        return False
    if text[start] == "/":
        return not _RATE_OR_SWITCH.search(before)
    if not before.strip():
        return not _IS_THE_SUBJECT.match(after)
    in_a_clause = before.rstrip()[-1].isalnum()
    return not (_MENTIONED.search(before) or (in_a_clause and _RUNS_ON.match(after)))


def _is_quoted(before: str, after: str) -> bool:
    paired = any(before.count(mark) % 2 and mark in after for mark in '"`')
    return paired or (before.count("“") > before.count("”") and "”" in after)
