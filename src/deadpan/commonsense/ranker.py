"""The bundled commonsense model. It ranks a bank of answers rather than generating them."""

import json
from collections.abc import Sequence
from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import NDArray

from deadpan.commonsense.relations import Answer
from deadpan.models.folder import ModelFolder, ModelName
from deadpan.models.manifest import RankerManifest
from deadpan.models.runner import Runner
from deadpan.text.windows import LONGEST_PASSAGE

BANK = "bank.json"
SHORTLIST = 40
"""How many answers per relation the network returns."""

_UNINFORMATIVE = {"a", "an", "the", "to", "their", "some", "someone", "someone's", "be", "get"}


class Ranker:
    """One encoder pass gives a shortlist for each relation, and the logits of tact's heads."""

    def __init__(self, model: ModelName = "default") -> None:
        self.folder = ModelFolder.open(model, "commonsense", {"default": "ranker"})
        self._consensus = self.folder.checked(RankerManifest).consensus
        self._runner = Runner(self.folder)
        self._banks: dict[str, list[str]] = json.loads(self.folder.read(BANK))
        self._words = {name: _word_ids(self._banks[name]) for name in self._consensus}

    def outputs(
        self, texts: Sequence[Sequence[str]], names: Sequence[str]
    ) -> list[tuple[NDArray[Any], ...]]:
        """For each text's word forms, the named outputs, such as the heads that tact reads."""
        return self._runner.run([self._runner.encode(f[:LONGEST_PASSAGE]) for f in texts], names)

    def pieces(self, forms: Sequence[str]) -> list[int]:
        """The ids of the pieces of some words, as far as the encoder reads."""
        return self._runner.encode(forms[:LONGEST_PASSAGE])["pieces"][1:-1]

    def answers(
        self, forms: Sequence[str], relations: Sequence[str], top: int
    ) -> dict[str, list[Answer]]:
        """Up to `top` answers per relation, best first, none of which only repeats the text."""
        return self.answers_many([forms], relations, top)[0]

    def answers_many(
        self, texts: Sequence[Sequence[str]], relations: Sequence[str], top: int
    ) -> list[dict[str, list[Answer]]]:
        """`answers` for each text's word forms, in order."""
        names = [f"{relation}.{part}" for relation in relations for part in ("ids", "chances")]
        outputs = self.outputs(texts, names)
        return [self._best(*pair, relations, top) for pair in zip(texts, outputs, strict=True)]

    def _best(
        self,
        forms: Sequence[str],
        outputs: Sequence[NDArray[Any]],
        relations: Sequence[str],
        top: int,
    ) -> dict[str, list[Answer]]:
        said = set(map(_stem, forms))
        found = {}
        for relation, ids, chances in zip(relations, outputs[::2], outputs[1::2], strict=True):
            ranked: list[Answer] = []
            for index in self._order(relation, ids, chances):
                phrase = self._banks[relation][ids[index]]
                if not _repeats(phrase, said):
                    ranked.append((phrase, float(chances[index])))
                if len(ranked) == top:
                    break
            found[relation] = ranked
        return found

    def _order(
        self, relation: str, ids: NDArray[np.int64], chances: NDArray[np.float32]
    ) -> Sequence[int]:
        """Favour an answer that shares words with the other likely ones: their votes are split."""
        if relation not in self._consensus:
            return range(len(ids))
        words = self._words[relation][ids]
        present = np.zeros((len(ids), words.size), dtype=np.float32)
        _, columns = np.unique(words, return_inverse=True)
        present[np.arange(len(ids))[:, None], columns.reshape(words.shape)] = words > 0
        sizes = present.sum(1)
        overlap = 2 * (present @ present.T) / (sizes + sizes[:, None])
        votes = overlap ** self._consensus[relation] @ chances
        return list(np.argsort(-votes, kind="stable"))


def _word_ids(bank: list[str]) -> NDArray[np.int32]:
    """(answers, longest) numbers for each answer's words, padded with 0."""
    numbers: dict[str, int] = {}
    rows = [[numbers.setdefault(w, len(numbers) + 1) for w in phrase.split()] for phrase in bank]
    width = max(map(len, rows))
    return np.array([row + [0] * (width - len(row)) for row in rows], dtype=np.int32)


def _repeats(phrase: str, said: set[str]) -> bool:
    return all(_stem(word) in said for word in phrase.split() if word not in _UNINFORMATIVE)


@lru_cache(maxsize=1 << 15)
def _stem(word: str) -> str:
    word = _PAST.get(word, word)
    for ending in ("ing", "ied", "ies", "ed", "es", "s", "e", "y"):
        if word.endswith(ending) and len(word) > len(ending) + 1:
            word = word.removesuffix(ending)
            break
    return (word[:-1] if word[-2:] == word[-1] * 2 else word)[:6]  # "promoted" meets "promotion"


# Irregular past tenses of the verbs that open most answers.
_PAST = {
    "ate": "eat", "bought": "buy", "broke": "break", "brought": "bring", "built": "build",
    "came": "come", "caught": "catch", "drank": "drink", "drove": "drive", "fell": "fall",
    "felt": "feel", "flew": "fly", "forgot": "forget", "found": "find", "gave": "give",
    "had": "have", "has": "have", "heard": "hear", "left": "leave", "lost": "lose", "made": "make",
    "met": "meet", "paid": "pay", "ran": "run", "sat": "sit", "saw": "see", "sent": "send",
    "slept": "sleep", "sold": "sell", "spent": "spend", "threw": "throw", "told": "tell",
    "took": "take", "went": "go", "woke": "wake", "won": "win", "wrote": "write",
}  # fmt: skip
