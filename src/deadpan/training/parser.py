"""The dependency heads that teach the arc head."""

from deadpan.text.dependencies import parse

__all__ = ["attach", "parse"]


def attach(text_heads: list[int], clause_heads: list[int]) -> list[int]:
    """Heads for a text followed by an added clause, which hangs from the text's last root."""
    root = max((word for word, head in enumerate(text_heads) if word == head), default=0)
    shift = len(text_heads)
    return text_heads + [root if h == word else h + shift for word, h in enumerate(clause_heads)]
