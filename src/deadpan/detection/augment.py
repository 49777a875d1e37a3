"""SD-APRR's augmentation: a passage gains its likely result and its writer's reaction.

It is the same in training and in use.
"""

from collections.abc import Sequence
from typing import NamedTuple

from deadpan.commonsense.loading import LoadedModel, load_commonsense
from deadpan.commonsense.phrases import turn
from deadpan.commonsense.relations import Answer
from deadpan.errors import DeadpanError
from deadpan.models.folder import ModelFolder
from deadpan.models.manifest import DetectorManifest
from deadpan.text.pieces import Pieces

CLAUSE = ("xEffect", "xReact")


class Augmentation(NamedTuple):
    """Either the halves of a clause to add to the passage, or words to read beside it.

    `sureness` is the chance that the commonsense model gives its reaction.
    """

    effect: str | None = None
    reaction: str | None = None
    knowledge: Sequence[str] = ()
    sureness: float = 0.0

    @property
    def added(self) -> list[str]:
        """The words of the clause."""
        return added_words(self.effect, self.reaction)

    def nodes(self, pieces: Pieces) -> tuple[list[int], list[int]]:
        """The clause as graph nodes: each word's first piece, and its head.

        A full stop stands in for an empty clause, since a network cannot take an empty input.
        """
        heads = clause_heads(self.effect, self.reaction) or [-1]
        return [pieces.of_word(word)[0] for word in self.added or ["."]], heads


class Augmenter(NamedTuple):
    """A commonsense model and what is asked of it: a clause's `relations`, or `phrases` effects."""

    model: LoadedModel | None = None
    relations: Sequence[str] = CLAUSE
    phrases: int = 0

    @classmethod
    def of(cls, folder: ModelFolder) -> "Augmenter":
        """A folder holds its ranker, but only names COMET, which is too large to copy."""
        entry = folder.checked(DetectorManifest).commonsense
        if not entry:
            return cls()
        source = folder.path / entry.path if entry.path else entry.name
        model = load_commonsense(source)
        if entry.fingerprint not in (None, model.fingerprint):
            what = "ranker" if entry.path else "checkpoint"
            raise DeadpanError(
                f"{source} is not the {what} that {folder.path} was trained with. Copy it again."
            )
        return cls(model, entry.relations, entry.phrases)

    def augmentations(self, passages: Sequence[Sequence[str]]) -> list[Augmentation]:
        """One for each passage's word forms."""
        if self.model is None:
            return [Augmentation()] * len(passages)
        if self.phrases:
            found = self.model.answers_many(passages, ["xEffect"], self.phrases)
            return [
                Augmentation(knowledge=[w for phrase, _ in each["xEffect"] for w in phrase.split()])
                for each in found
            ]
        augmentations = []
        for each in self.model.answers_many(passages, self.relations, 1):
            (effect, _), (reaction, sureness) = (_best(each.get(name)) for name in CLAUSE)
            augmentations.append(Augmentation(effect, reaction, sureness=sureness))
        return augmentations


def added_words(effect: str | None, reaction: str | None) -> list[str]:
    """The words of "then may EFFECT and I feel REACTION", less any half that is missing."""
    result = f"then may {effect}" if effect else ""
    feeling = f"and I feel {reaction}" if reaction else ""
    return turn(f"{result} {feeling}", "I").split()


def clause_heads(effect: str | None, reaction: str | None) -> list[int]:
    """For each added word, its head among them, or -1 if it hangs from the text's root.

    The third word of each half is its verb, and the others depend on it.
    """
    heads: list[int] = []
    for half in (added_words(effect, None), added_words(None, reaction)):
        verb = len(heads) + 2
        heads += [-1 if place == 2 else verb for place in range(len(half))]
    return heads


def _best(answers: Sequence[Answer] | None) -> tuple[str | None, float]:
    return answers[0] if answers else (None, 0.0)
