"""From word forms to the ids that an encoder reads."""

from collections.abc import Sequence
from functools import lru_cache

from tokenizers import Tokenizer

MOST_PIECES_PER_WORD = 6
"""With the word limit of a passage, this keeps every input within the encoder's 512 positions."""
MOST_CONTEXT_PIECES = 40
"""The end of a context is read: it is what the text answers."""


class Pieces:
    """A tokenizer applied word by word, so that every piece has a known owner."""

    def __init__(self, tokenizer: Tokenizer) -> None:
        tokenizer.no_truncation()
        tokenizer.no_padding()
        self.tokenizer = tokenizer
        self._first, self._last = tokenizer.encode("").ids
        self._unknown = tokenizer.token_to_id("[UNK]") or 0
        self.of_word = lru_cache(maxsize=1 << 15)(self._split)

    def encode(
        self, forms: Sequence[str], context: Sequence[str] = ()
    ) -> tuple[list[int], list[int]]:
        """Piece ids, and for each the index of its word (-1 for the context and the separators)."""
        ids, owners = [self._first], [-1]
        for index, form in enumerate(forms):
            pieces = self.of_word(form)
            ids += pieces
            owners += [index] * len(pieces)
        ids.append(self._last)
        if context:
            before = [p for form in context[-MOST_CONTEXT_PIECES:] for p in self.of_word(form)]
            ids += [self._last, *before[-MOST_CONTEXT_PIECES:], self._last]
        return ids, owners + [-1] * (len(ids) - len(owners))

    def _split(self, form: str) -> list[int]:
        ids = self.tokenizer.encode(form, add_special_tokens=False).ids
        return list(ids[:MOST_PIECES_PER_WORD]) or [self._unknown]
