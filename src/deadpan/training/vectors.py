"""GloVe vectors and sentiment lexicons, as a tokenizer and the tables that its ids index."""

from collections.abc import Callable, Iterable, Mapping
from functools import cache
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray
from tokenizers import Regex, Tokenizer, models, normalizers, pre_tokenizers, processors

from deadpan.errors import DeadpanError
from deadpan.evaluation.downloads import benchmark_file
from deadpan.networks.paper.word_vectors import WordTables
from deadpan.text.pieces import Pieces
from deadpan.text.spacy_models import spacy_model
from deadpan.training.settings import FULL_GLOVE

COMMON_WORDS = 100_000
"""How many of GloVe's commonest words a model keeps, besides those that it was trained on."""

_UNKNOWN, _EDGE = "[UNK]", "[EDGE]"
_CLITIC = Regex(r"(?<=\w)(?=n't$|'(?:s|m|re|ve|ll|d)$)")  # GloVe has "do" and "n't" apart


class Vectors(NamedTuple):
    """A table (rows, width), and each word's row in it."""

    table: NDArray[np.float32]
    rows: Mapping[str, int]


def word_level(
    passages: Iterable[Iterable[str]], file: Path | None, lexicon: str | None, *, tuned: bool
) -> tuple[Pieces, WordTables]:
    """The vocabulary for a model trained on `passages`. Without a `file`, the pruned GloVe.

    If `tuned`, each word of the passages may learn a correction to its vector.
    """
    forms = {form for passage in passages for form in passage}
    splitter = _splitter()
    seen = {p for form in forms for p in splitter.normalizer.normalize_str(form).split()}
    if file == FULL_GLOVE:
        table, rows = full_glove(seen)
    else:
        table, rows = read_glove(file, seen) if file else pruned_glove()
    words = [_UNKNOWN, _EDGE, *sorted(seen), *(word for word in rows if word not in seen)]
    splitter.model = models.WordLevel({word: i for i, word in enumerate(words)}, _UNKNOWN)

    slot = torch.zeros(len(words), dtype=torch.int32)
    if tuned:
        slot[2 : 2 + len(seen)] = torch.arange(1, len(seen) + 1)
    scores = LEXICONS[lexicon]() if lexicon else {}
    return Pieces(splitter), WordTables(
        torch.cat([torch.from_numpy(table), torch.zeros(1, table.shape[1])]),
        torch.tensor([rows.get(word, len(table)) for word in words], dtype=torch.int32),
        torch.tensor([scores.get(word, 0.0) for word in words]),
        slot,
    )


def read_glove(path: Path, wanted: set[str]) -> Vectors:
    """The `wanted` and the common lower-case words of a GloVe text file."""
    found: dict[str, NDArray[np.float32]] = {}
    number = width = 0
    try:
        with path.open(encoding="utf-8", newline="\n") as lines:
            for line in lines:
                number += 1
                width = width or len(line.split()) - 1
                word, _, numbers = line.partition(" ")
                if word not in wanted and (len(found) >= COMMON_WORDS or word != word.lower()):
                    continue
                if len(cells := numbers.split()) < width or width < 2:
                    raise ValueError("too few numbers")
                if len(cells) == width:  # else a word with a space in it, which no text has
                    found.setdefault(word, np.array(cells, dtype=np.float32))
        table = np.stack(list(found.values()))
    except ValueError as error:
        raise DeadpanError(
            f"{path} is not a GloVe file (line {max(number, 1):,}). Give unzipped UTF-8 text with "
            "a word and its numbers on each line, and no header."
        ) from error
    return Vectors(table, {word: row for row, word in enumerate(found)})


def pruned_glove() -> Vectors:
    """GloVe Common Crawl as spaCy once shipped it: 20,000 vectors shared by 684,830 words."""
    return _spacy_vectors("en_core_web_md", "3.3.0")


def full_glove(wanted: set[str]) -> Vectors:
    """The `wanted` and the common words of GloVe Common Crawl, each with its own vector.

    The package's notes name other vectors, but this version holds GloVe's.
    """
    table, rows = _spacy_vectors("en_core_web_lg", "3.8.0")
    kept = [word for rank, word in enumerate(rows) if rank < COMMON_WORDS or word in wanted]
    return Vectors(table[[rows[word] for word in kept]], {w: row for row, w in enumerate(kept)})


@cache
def _spacy_vectors(name: str, version: str) -> Vectors:
    """A spaCy model's lower-case words, the commonest first."""
    import srsly
    from spacy.strings import hash_string  # type: ignore[attr-defined]

    folder = spacy_model(name, version) / "vocab"
    lower = {hash_string(w): w for w in srsly.read_json(folder / "strings.json") if w == w.lower()}
    row_of = srsly.read_msgpack(folder / "key2row")
    rows = {lower[key]: row for key, row in row_of.items() if key in lower}
    return Vectors(np.load(folder / "vectors"), rows)


def _splitter() -> Tokenizer:
    tokenizer = Tokenizer(models.WordLevel({_UNKNOWN: 0}, _UNKNOWN))
    tokenizer.normalizer = normalizers.Sequence(
        [normalizers.Lowercase(), normalizers.Replace(_CLITIC, " ")]
    )
    tokenizer.pre_tokenizer = pre_tokenizers.WhitespaceSplit()
    tokenizer.post_processor = processors.TemplateProcessing(
        f"{_EDGE} $A {_EDGE}", special_tokens=[(_EDGE, 1)]
    )
    return tokenizer


@cache
def _senticnet() -> dict[str, float]:
    """Its lemmas' scores, given to their inflections too."""
    from lemminflect import getAllInflections

    lines = benchmark_file("senticnet/senticnet_word.txt").read_text(encoding="utf-8").splitlines()
    lemmas = {word: float(score) for word, score in (line.split("\t") for line in lines)}
    inflected = {
        form: score
        for lemma, score in lemmas.items()
        for forms in getAllInflections(lemma).values()
        for form in forms
    }
    return inflected | lemmas


def _vader() -> dict[str, float]:
    from vaderSentiment.vaderSentiment import SentimentIntensityAnalyzer

    return dict(SentimentIntensityAnalyzer().lexicon)


LEXICONS: dict[str, Callable[[], Mapping[str, float]]] = {"senticnet": _senticnet, "vader": _vader}
