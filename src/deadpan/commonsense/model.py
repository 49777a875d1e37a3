"""`Commonsense`: the public face of a commonsense model."""

from collections.abc import Iterable, Iterator, Mapping
from functools import partial

from deadpan.commonsense.comet import Comet
from deadpan.commonsense.loading import LoadedModel, load_commonsense
from deadpan.commonsense.relations import RELATIONS, Answer, Inferences
from deadpan.errors import DeadpanError
from deadpan.models.folder import ModelName
from deadpan.text.batches import map_batches
from deadpan.text.inputs import checked
from deadpan.text.language import warnings_for
from deadpan.text.normalise import split_words
from deadpan.text.windows import LONGEST_PASSAGE

MOST_ANSWERS = 20

_Question = tuple[Inferences, list[str]]
"""A record that lacks only its answers, and the word forms to get them for."""


class Commonsense:
    """Infers what the person in a text needed, is like, feels and faces next. Thread-safe."""

    def __init__(self, model: LoadedModel, fingerprint: str, name: ModelName = "default") -> None:
        self._model, self._name = model, name
        self.fingerprint = fingerprint

    def __reduce__(self) -> tuple[object, tuple[ModelName]]:
        """A pickle holds only what to load, so that it is small enough to send to a worker."""
        return type(self).load, (self._name,)

    @classmethod
    def load(cls, model: ModelName = "default") -> "Commonsense":
        """The bundled ranker, `comet`, a COMET checkpoint's hub name, or a model's folder."""
        loaded = load_commonsense(model)
        return cls(loaded, loaded.fingerprint, model)

    def infer(self, text: object, *, top: int = 3) -> Inferences:
        """The `top` answers for each relation.

        An event is a sentence or two: a longer text is read from its start, with the warning
        `truncated`.
        """
        _check_top(top)
        return self._infer([text], top)[0]

    def infer_many(
        self, texts: Iterable[object], *, top: int = 3, workers: int | None = None
    ) -> Iterator[Inferences]:
        """`infer` for each text, lazily and in order, on every core unless `workers` says less."""
        _check_top(top)
        return map_batches(partial(self._infer, top=top), texts, workers)

    def _infer(self, batch: list[object], top: int) -> list[Inferences]:
        questions = list(map(self._read, batch))
        found = iter(self._model.answers_many([f for _, f in questions if f], RELATIONS, top))
        return [_answered(record, next(found) if forms else {}) for record, forms in questions]

    def _read(self, text: object) -> _Question:
        given, error = checked(text)
        if given is None or error:
            return Inferences(given, error=error), []
        words = split_words(given).words
        forms = [word.form for word in words[:LONGEST_PASSAGE]]
        cut = len(forms) < len(words) or (
            isinstance(self._model, Comet) and not self._model.reads_whole(forms)
        )
        return Inferences(given, warnings=warnings_for(given, words) + ("truncated",) * cut), forms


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
