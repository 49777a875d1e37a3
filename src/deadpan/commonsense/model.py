"""`Commonsense`: the public face of a commonsense model."""

from collections.abc import Iterable, Iterator
from functools import partial

from deadpan.commonsense.ranker import Ranker
from deadpan.commonsense.relations import RELATIONS, CommonsenseModel, Inferences
from deadpan.errors import DeadpanError
from deadpan.models.folder import ModelName
from deadpan.text.inputs import checked, map_texts
from deadpan.text.language import warnings_for
from deadpan.text.normalise import split_words
from deadpan.text.windows import LONGEST_PASSAGE

MOST_ANSWERS = 20


class Commonsense:
    """Infers what the person in a text needed, is like, feels and faces next. Thread-safe."""

    def __init__(self, model: CommonsenseModel, fingerprint: str) -> None:
        self._model = model
        self.fingerprint = fingerprint

    @classmethod
    def load(cls, model: ModelName = "default") -> "Commonsense":
        """The bundled ranker, or the one in a model folder."""
        ranker = Ranker(model)
        return cls(ranker, ranker.folder.fingerprint)

    def infer(self, text: object, *, top: int = 3) -> Inferences:
        """The `top` answers for each relation.

        An event is a sentence or two: a longer text is read from its start, with the warning
        `truncated`.
        """
        _check_top(top)
        given, error = checked(text)
        if given is None or error:
            return Inferences(given, error=error)
        words = split_words(given).words
        warnings = warnings_for(given, words) + ("truncated",) * (len(words) > LONGEST_PASSAGE)
        forms = [word.form for word in words[:LONGEST_PASSAGE]]
        found = self._model.answers(forms, RELATIONS, top) if forms else {}
        need, attribute, reaction, effect = (
            tuple(phrase for phrase, _ in found.get(relation, ())) for relation in RELATIONS
        )
        return Inferences(given, need, attribute, reaction, effect, warnings)

    def infer_many(
        self, texts: Iterable[object], *, top: int = 3, workers: int | None = None
    ) -> Iterator[Inferences]:
        """`infer` for each text, lazily and in order, on every core unless `workers` says less."""
        _check_top(top)
        return map_texts(partial(self.infer, top=top), texts, workers)


def _check_top(top: int) -> None:
    if not 1 <= top <= MOST_ANSWERS:
        raise DeadpanError(f"top is {top}. Give a number from 1 to {MOST_ANSWERS}.")
