"""spaCy's dependency heads, brought onto Deadpan's own words. Needs the `train` extra."""

from collections.abc import Iterator, Sequence
from functools import cache

import spacy
from spacy.language import Language

from deadpan.text.spacy_models import spacy_model


def parse(passages: Sequence[Sequence[str]]) -> Iterator[list[int]]:
    """For each passage's word forms, every word's head. A root is its own head."""
    # Hashtags and spelled-out emoji are one word each, so they reach the parser unspaced.
    spelled = [[form.replace(" ", "") for form in forms] for forms in passages]
    documents = _parser().pipe((" ".join(words) for words in spelled), batch_size=256)
    for words, document in zip(spelled, documents, strict=True):
        owner = [index for index, word in enumerate(words) for _ in range(len(word) + 1)]
        heads = list(range(len(words)))
        # Of a word that spaCy splits ("do" "n't"), the part nearest the root is written last.
        for token in sorted(document, key=lambda token: -sum(1 for _ in token.ancestors)):
            heads[owner[token.idx]] = owner[token.head.idx]
        yield heads


def attach(text_heads: list[int], clause_heads: list[int]) -> list[int]:
    """Heads for a text followed by an added clause, which hangs from the text's last root."""
    root = max((word for word, head in enumerate(text_heads) if word == head), default=0)
    shift = len(text_heads)
    return text_heads + [root if h == word else h + shift for word, h in enumerate(clause_heads)]


@cache
def _parser() -> Language:
    unused = ["tagger", "attribute_ruler", "lemmatizer", "ner", "senter"]
    return spacy.load(spacy_model("en_core_web_sm", "3.8.0"), exclude=unused)
