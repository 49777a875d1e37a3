"""What the responder says to one text."""

from dataclasses import dataclass
from typing import Any, Literal


@dataclass(frozen=True)
class Reply:
    """One sarcastic reply, and why it is sarcastic.

    `score` is the chance that it is fit to send. `pattern` is the template that it was made from,
    or a quip's own text, and is what `avoid` takes. A general quip rests on no
    inference, so its `relation` and the four fields after it are None. `echo` is the part of
    `text` that repeats the event, if any.
    """

    text: str
    score: float
    pattern: str
    relation: str | None
    inference: str | None
    failed_expectation: str | None
    logical_form: str | None
    coherence_chain: str | None
    explanation: str
    echo: str | None = None

    def to_dict(self) -> dict[str, Any]:
        """One item of a record's `replies`. It leaves the echo out."""
        return {name: value for name, value in vars(self).items() if name != "echo"}


@dataclass(frozen=True)
class Replies:
    """The replies to a text, best first.

    There are none if the text was `declined`, and then `reason` says why in one sentence. If
    `error` is set, the results are None. `risk` is the chance that sarcasm would hurt, or None
    for a text that tact cannot read, and `category` the kind of distress when that is clear.
    """

    text: str | None
    reply: str | None = None
    declined: Literal["sensitive", "no_event"] | None = None
    reason: str | None = None
    replies: tuple[Reply, ...] | None = None
    warnings: tuple[str, ...] = ()
    error: str | None = None
    risk: float | None = None
    category: str | None = None

    def to_dict(self) -> dict[str, Any]:
        """The record that `deadpan reply --json` prints."""
        replies = None if self.replies is None else [reply.to_dict() for reply in self.replies]
        return {**vars(self), "replies": replies, "warnings": list(self.warnings)}
