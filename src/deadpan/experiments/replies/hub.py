"""The evaluation's three borrowed models, by hub name or folder. Their answers are kept on disk."""

import json
from collections.abc import Callable, Sequence
from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar

from deadpan.cache import remembered
from deadpan.errors import DeadpanError

_BATCH = 16
_LONGEST_INPUT = 128
_LONGEST_REPLY = 24


class _HubModel:
    """Its weights are loaded only when an answer is not in the `cache` folder."""

    option: ClassVar[str]
    loader: ClassVar[str] = "AutoModelForSequenceClassification"

    def __init__(self, name: str, cache: Path) -> None:
        self.name = name
        files = sorted(Path(name).iterdir()) if Path(name).is_dir() else []
        changed = [(file.name, file.stat().st_mtime_ns) for file in files]
        self._kind = json.dumps([type(self).__name__, name, changed])
        self._cache = cache

    def check(self) -> None:
        """Refuse a wrong name now, rather than after the steps that come before this model."""
        _ = self._config

    @cached_property
    def _config(self) -> Any:  # noqa: ANN401 - transformers' automatic classes are untyped
        return self._load("AutoConfig")

    @cached_property
    def _parts(self) -> tuple[Any, Any]:
        return self._load("AutoTokenizer"), self._load(self.loader).float().requires_grad_(False)

    def _load(self, loader: str) -> Any:  # noqa: ANN401
        import transformers

        try:
            return getattr(transformers, loader).from_pretrained(self.name)
        except (OSError, ValueError) as error:
            raise DeadpanError(
                f"Cannot load '{self.name}': {str(error).splitlines()[0].rstrip('.')}. "
                f"Give {self.option} a model's hub name or folder."
            ) from error

    def _answers(self, inputs: Sequence[Any], run: Callable[[list[Any]], list[Any]]) -> list[Any]:
        return remembered(
            self._kind, inputs, run, batch_size=_BATCH, folder=self._cache, progress=self.name
        )


class _Classifier(_HubModel):
    needs: ClassVar[tuple[str, ...]]

    @cached_property
    def _config(self) -> Any:  # noqa: ANN401
        config = self._load("AutoConfig")
        labels = [str(config.id2label[index]).lower() for index in range(config.num_labels)]
        if labels == ["label_0", "label_1", "label_2"] and "twitter-roberta" in self.name:
            labels = ["negative", "neutral", "positive"]  # TweetEval's models leave them unnamed
        if not set(self.needs) <= set(labels):
            raise DeadpanError(
                f"'{self.name}' has the labels {', '.join(labels[:5])}. "
                f"Give {self.option} a model that has {' and '.join(self.needs)}."
            )
        config.id2label = dict(enumerate(labels))
        return config

    def _classify(self, batch: list[Any]) -> list[dict[str, float]]:
        labels = list(self._config.id2label.values())
        tokenizer, model = self._parts
        inputs = tokenizer(
            batch, padding=True, truncation=True, max_length=_LONGEST_INPUT, return_tensors="pt"
        )
        chances = model(**inputs).logits.double().softmax(-1).tolist()
        return [dict(zip(labels, row, strict=True)) for row in chances]


class Sentiment(_Classifier):
    """Sorts the events into partitions."""

    option = "--sentiment-model"
    needs = ("negative", "positive")

    def chances(self, texts: Sequence[str]) -> list[dict[str, float]]:
        """The probability of each label, for each text."""
        return self._answers(texts, self._classify)


class Entailment(_Classifier):
    """Ranks R3's retrieved sentences."""

    option = "--nli-model"
    needs = ("contradiction",)

    def contradiction(self, pairs: Sequence[tuple[str, str]]) -> list[float]:
        """The probability that each premise and hypothesis contradict each other."""
        return [chances["contradiction"] for chances in self._answers(pairs, self._classify)]


class Dialogue(_HubModel):
    """DialoGPT, or any causal language model in its place."""

    option = "--dialogue-model"
    loader = "AutoModelForCausalLM"

    def replies(self, texts: Sequence[str]) -> list[str]:
        """The first line of each greedy continuation."""
        return self._answers(texts, self._generate)

    def prompt(self, text: str) -> str:
        """The text as a turn of dialogue, in the form that the model knows."""
        tokenizer = self._parts[0]
        if "dialogpt" in self.name.lower():
            return f"{text}{tokenizer.eos_token}"
        if tokenizer.chat_template:
            turns = [{"role": "user", "content": text}]
            return str(
                tokenizer.apply_chat_template(turns, tokenize=False, add_generation_prompt=True)
            )
        return f'"{text}" I said.\nMy friend replied, "'

    def _generate(self, batch: list[str]) -> list[str]:
        tokenizer, model = self._parts
        tokenizer.pad_token = tokenizer.pad_token or tokenizer.eos_token
        prompts = [self.prompt(text) for text in batch]
        inputs = tokenizer(
            prompts,
            padding=True,
            padding_side="left",
            add_special_tokens=not tokenizer.chat_template,
            return_token_type_ids=False,
            return_tensors="pt",
        )
        ids = model.generate(
            **inputs,
            do_sample=False,
            max_new_tokens=_LONGEST_REPLY,
            pad_token_id=tokenizer.pad_token_id,
        )
        said = tokenizer.batch_decode(ids[:, inputs.input_ids.shape[1] :], skip_special_tokens=True)
        return [
            _first_turn(text, quoted=prompt.endswith(', "'))
            for text, prompt in zip(said, prompts, strict=True)
        ]


def _first_turn(text: str, *, quoted: bool) -> str:
    line = text.strip().partition("\n")[0]
    return (line.partition('"')[0] if quoted else line).strip()
