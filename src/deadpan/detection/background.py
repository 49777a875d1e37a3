"""The commonsense that a detector reads with a passage: the same in training and in use."""

from collections.abc import Sequence
from typing import NamedTuple

from deadpan.commonsense.loading import LoadedModel, load_commonsense
from deadpan.commonsense.relations import Answer
from deadpan.detection.augment import added_words
from deadpan.errors import DeadpanError
from deadpan.models.folder import ModelFolder

CLAUSE = ("xEffect", "xReact")
"""The relations of the added clause, unless a manifest names fewer."""


class Background(NamedTuple):
    """Either the halves of a clause to add to the passage, or words to read beside it."""

    effect: str | None = None
    reaction: str | None = None
    knowledge: Sequence[str] = ()

    @property
    def added(self) -> list[str]:
        """The words of the clause."""
        return added_words(self.effect, self.reaction)


class Informant(NamedTuple):
    """A commonsense model and what is asked of it: a clause's `relations`, or `phrases` effects."""

    model: LoadedModel | None = None
    relations: Sequence[str] = CLAUSE
    phrases: int = 0

    @classmethod
    def of(cls, folder: ModelFolder) -> "Informant":
        """A folder holds its ranker, but only names COMET, which is too large to copy."""
        entry = folder.manifest["commonsense"]
        if not entry:
            return cls()
        source = folder.path / entry["path"] if "path" in entry else entry["name"]
        model = load_commonsense(source)
        if entry.get("fingerprint") not in (None, model.fingerprint):
            what = "ranker" if "path" in entry else "checkpoint"
            raise DeadpanError(
                f"{source} is not the {what} that {folder.path} was trained with. Copy it again."
            )
        return cls(model, entry.get("relations", CLAUSE), entry.get("phrases", 0))

    def backgrounds(self, passages: Sequence[Sequence[str]]) -> list[Background]:
        """One for each passage's word forms."""
        if self.model is None:
            return [Background()] * len(passages)
        if self.phrases:
            found = self.model.answers_many(passages, ["xEffect"], self.phrases)
            return [
                Background(knowledge=[w for phrase, _ in each["xEffect"] for w in phrase.split()])
                for each in found
            ]
        return [
            Background(_best(each.get("xEffect")), _best(each.get("xReact")))
            for each in self.model.answers_many(passages, self.relations, 1)
        ]


def _best(answers: Sequence[Answer] | None) -> str | None:
    return answers[0][0] if answers else None
