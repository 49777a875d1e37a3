"""COMET-ATOMIC-2020 (Hwang et al. 2021): a BART that generates commonsense answers."""

import hashlib
import logging
import math
import re
import threading
from collections.abc import Sequence
from pathlib import Path
from typing import Any

from deadpan.cache import remembered
from deadpan.commonsense.checkpoints import checkpoint_hash
from deadpan.commonsense.phrases import canonical
from deadpan.commonsense.relations import RELATIONS, Answer
from deadpan.errors import DeadpanError, require_extra
from deadpan.text.normalise import join_forms

LONGEST_PROMPT = 48
"""In tokens, as in COMET's training script."""

BEAMS = 5
BATCH = 16
_DECODING = {
    "num_beams": BEAMS,
    "num_return_sequences": BEAMS,
    "do_sample": False,
    "early_stopping": False,  # or five short beams end the search before a better, longer one
    "min_length": 0,
    "max_length": 25,  # the start token and the 24 that COMET was trained to write
    "max_new_tokens": None,
    "length_penalty": 1.0,
    "repetition_penalty": 1.0,
    "no_repeat_ngram_size": 0,
}
"""Set in full, because checkpoints descend from a summariser and may carry its settings."""

_AS_ATOMIC_WRITES = re.compile(r"\bperson(?P<who>[xyz])\b|\bi\b|_(?: _)+")


class Comet:
    """Generates answers by beam search, and remembers them on disk. Thread-safe.

    Args:
        gen: end prompts with [GEN], as the demo checkpoint expects and the AAAI one does not.
    """

    def __init__(self, folder: Path, name: str, *, gen: bool) -> None:
        identity = repr((checkpoint_hash(folder), gen, LONGEST_PROMPT, _DECODING))
        self.name = name
        self.fingerprint = hashlib.sha256(identity.encode()).hexdigest()[:16]
        self._ending = " [GEN]" if gen else ""
        self._lock = threading.RLock()  # a tokenizer changes its own settings in each call
        self._tokenizer, self._network = _load(folder)
        self._added_token = _added_token_pattern(self._tokenizer)
        endings = [f"{relation}{self._ending}" for relation in RELATIONS]
        self._room = LONGEST_PROMPT - max(len(self.token_ids(ending)) for ending in endings)

    def answers(
        self, forms: Sequence[str], relations: Sequence[str], top: int
    ) -> dict[str, list[Answer]]:
        """Up to `top` answers per relation, best first, in the bank's grammatical form."""
        return self.answers_many([forms], relations, top)[0]

    def answers_many(
        self, texts: Sequence[Sequence[str]], relations: Sequence[str], top: int
    ) -> list[dict[str, list[Answer]]]:
        """`answers` for each text's words. Each finished batch is kept, so a long run resumes."""
        with self._lock:
            prompts = [self.prompts(forms, relations) for forms in texts]
            wanted = [prompt for each in prompts for prompt in each.values()]
            kind = f"COMET {self.fingerprint}"
            found = remembered(kind, wanted, self._generate, batch_size=BATCH)
            beams = dict(zip(wanted, found, strict=True))
            return [
                {
                    relation: usable(beams[prompt], relation)[:top]
                    for relation, prompt in each.items()
                }
                for each in prompts
            ]

    def prompts(self, forms: Sequence[str], relations: Sequence[str]) -> dict[str, str]:
        """The prompt for each relation. The text is cut first, so the relation always survives."""
        head = self._cut(_head(forms))
        return {relation: f"{head} {relation}{self._ending}" for relation in relations}

    def reads_whole(self, forms: Sequence[str]) -> bool:
        """Whether all of a text fits in a prompt."""
        return self._cut(head := _head(forms)) == head

    def token_ids(self, prompt: str) -> list[int]:
        """The ids that COMET's training gave a prompt: `ĠPerson X … Ġtrain xNeed [ GEN ]`.

        Its authors' transformers 3.0.2 put a space before the text, and removed the spaces around
        tokens that were added to the vocabulary. Later releases do neither.
        """
        with self._lock:
            return list(self._tokenizer(self._added_token.sub(r"\1", f" {prompt}")).input_ids)

    def _cut(self, head: str) -> str:
        spaced = f" {head}"
        with self._lock:
            spans = self._tokenizer(
                spaced, add_special_tokens=False, return_offsets_mapping=True, verbose=False
            ).offset_mapping
        return head if len(spans) <= self._room else spaced[: spans[self._room][0]].strip()

    def _generate(self, prompts: list[str]) -> list[list[Answer]]:
        """Each prompt's beams as written, best first, with their mean probability per token."""
        ids = {"input_ids": [self.token_ids(prompt) for prompt in prompts]}
        batch = self._tokenizer.pad(ids, return_tensors="pt").to(self._network.device)
        found = self._network.generate(
            batch.input_ids,
            attention_mask=batch.attention_mask,
            output_scores=True,
            return_dict_in_generate=True,
        )
        texts = self._tokenizer.batch_decode(found.sequences, skip_special_tokens=True)
        chances = [round(math.exp(score), 4) for score in found.sequences_scores.tolist()]
        beams = list(zip(texts, chances, strict=True))
        return [beams[start : start + BEAMS] for start in range(0, len(beams), BEAMS)]


def usable(beams: Sequence[Answer], relation: str) -> list[Answer]:
    """The beams in the bank's form, each once, less "none" and others that have no such form."""
    found: dict[str, float] = {}
    for text, chance in beams:
        if phrase := canonical(text, relation):
            found.setdefault(phrase, chance)
    return list(found.items())


def _head(forms: Sequence[str]) -> str:
    """Word forms as running text. Normalising lower-cased PersonX and I, and split ___."""

    def restore(match: re.Match[str]) -> str:
        if match["who"]:
            return f"Person{match['who'].upper()}"
        return "I" if match[0] == "i" else "___"

    return _AS_ATOMIC_WRITES.sub(restore, join_forms(forms))


def _added_token_pattern(tokenizer: Any) -> re.Pattern[str]:  # noqa: ANN401
    """Matches a token that was added to the vocabulary, with the spaces around it."""
    added = sorted(tokenizer.get_added_vocab(), key=len, reverse=True)
    return re.compile(rf" *({'|'.join(map(re.escape, added))}) *")


def _load(folder: Path) -> tuple[Any, Any]:
    require_extra("train", "torch", "transformers", "diskcache")
    import torch
    from transformers import AutoTokenizer, BartForConditionalGeneration

    try:
        tokenizer = AutoTokenizer.from_pretrained(
            folder, add_prefix_space=False, trust_remote_code=False
        )
        network: Any = BartForConditionalGeneration.from_pretrained(folder, dtype=torch.float32)
    except Exception as error:  # each file format has errors of its own
        cause = str(error).strip().partition("\n")[0][:120].rstrip(". ")
        raise DeadpanError(f"Cannot load {folder} ({cause}). Copy the checkpoint again.") from error
    if not tokenizer.get_vocab().keys() >= set(RELATIONS):
        logging.getLogger("deadpan").warning(
            "The vocabulary of %s lacks ATOMIC's relations, so it may not be COMET.", folder
        )
    network.generation_config.update(**_DECODING)
    return tokenizer, network.to("cuda" if torch.cuda.is_available() else "cpu").eval()
