"""`Commonsense`: the public face of a commonsense model."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial
from itertools import islice

from deadpan.commonsense.comet import Comet
from deadpan.commonsense.loading import load_commonsense
from deadpan.commonsense.relations import RELATIONS, Answer, CommonsenseModel, Inferences
from deadpan.errors import DeadpanError
from deadpan.models.folder import ModelName
from deadpan.text.inputs import checked, map_texts
from deadpan.text.language import warnings_for
from deadpan.text.normalise import split_words
from deadpan.text.windows import LONGEST_PASSAGE

MOST_ANSWERS = 20
_TEXTS_AT_ONCE = 32

_Reading = tuple[Inferences, list[str]]
"""A record that lacks only its answers, and the word forms to get them for."""


class Commonsense:
    """Infers what the person in a text needed, is like, feels and faces next. Thread-safe."""

    def __init__(self, model: CommonsenseModel, fingerprint: str) -> None:
        self._model = model
        self.fingerprint = fingerprint

    @classmethod
    def load(cls, model: ModelName = "default") -> "Commonsense":
        """The bundled ranker, `comet`, a COMET checkpoint's hub name, or a model's folder."""
        loaded = load_commonsense(model)
        return cls(loaded, loaded.fingerprint)

    def infer(self, text: object, *, top: int = 3) -> Inferences:
        """The `top` answers for each relation.

        An event is a sentence or two: a longer text is read from its start, with the warning
        `truncated`.
        """
        _check_top(top)
        record, forms = self._read(text)
        return _answered(record, self._model.answers(forms, RELATIONS, top) if forms else {})

    def infer_many(
        self, texts: Iterable[object], *, top: int = 3, workers: int | None = None
    ) -> Iterator[Inferences]:
        """`infer` for each text, lazily and in order, on every core unless `workers` says less."""
        _check_top(top)
        if isinstance(self._model, Comet):
            return _in_batches(self._model, map_texts(self._read, texts, workers), top)
        return map_texts(partial(self.infer, top=top), texts, workers)

    def _read(self, text: object) -> _Reading:
        given, error = checked(text)
        if given is None or error:
            return Inferences(given, error=error), []
        words = split_words(given).words
        forms = [word.form for word in words[:LONGEST_PASSAGE]]
        cut = len(forms) < len(words) or (
            isinstance(self._model, Comet) and not self._model.reads_whole(forms)
        )
        return Inferences(given, warnings=warnings_for(given, words) + ("truncated",) * cut), forms


def _in_batches(model: Comet, readings: Iterator[_Reading], top: int) -> Iterator[Inferences]:
    while chunk := list(islice(readings, _TEXTS_AT_ONCE)):
        found = iter(model.answers_many([forms for _, forms in chunk if forms], RELATIONS, top))
        for record, forms in chunk:
            yield _answered(record, next(found) if forms else {})


def _answered(record: Inferences, found: Mapping[str, list[Answer]]) -> Inferences:
    if record.error:
        return record
    need, attribute, reaction, effect = (
        tuple(phrase for phrase, _ in found.get(relation, ())) for relation in RELATIONS
    )
    return Inferences(record.text, need, attribute, reaction, effect, record.warnings)


def _check_top(top: int) -> None:
    if not 1 <= top <= MOST_ANSWERS:
        raise DeadpanError(f"top is {top}. Give a number from 1 to {MOST_ANSWERS}.")
