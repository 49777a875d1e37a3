"""`TrainingRun`: the network that settings describe, with its input, schedule and model folder."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

import torch
from torch import nn

from deadpan.cache import remembered
from deadpan.commonsense.loading import AAAI, load_commonsense
from deadpan.commonsense.ranker import Ranker
from deadpan.detection.augment import CLAUSE, Augmentation, Augmenter
from deadpan.evaluation.datasets import Example
from deadpan.models.folder import RANKER, TOKENIZER, copy_ranker, write_folder
from deadpan.models.manifest import Manifest
from deadpan.networks.architectures import READS_WHOLE, WEIGHTS, save_weights
from deadpan.networks.batch import Sample, encode
from deadpan.networks.tone import ToneNetwork
from deadpan.text.message import read_message
from deadpan.text.windows import passages
from deadpan.training.epochs import Item
from deadpan.training.export import SAMPLES, UNCALIBRATED, Exportable, export_detector
from deadpan.training.remedies import AS_PUBLISHED, Remedies
from deadpan.training.restore import round_at_random
from deadpan.training.settings import Settings
from deadpan.training.starting import Forms, start

MOST_PASSAGES = 16
"""Training reads this many passages of a long text, some 600 words."""


class TrainingRun:
    """Builds the untrained, or restored, network for a set of training rows."""

    def __init__(
        self, settings: Settings, train: Sequence[Example], remedies: Remedies = AS_PUBLISHED
    ) -> None:
        torch.manual_seed(settings.seed)
        self.settings = settings
        self.augmenter = augmenter_for(settings)
        self._whole = 0 if settings.architecture in (None, "sd-aprr-contextual") else READS_WHOLE
        base = None if settings.architecture else settings.base_folder().checked(Manifest)
        self._normalisation = base.normalisation if base else 1
        self._fixes_scales = not (base and base.one_at_a_time)
        self.start = start(settings, remedies, self._words(train), len(train))
        self.network: nn.Module = self.start.network.to(
            "cuda" if torch.cuda.is_available() else "cpu"
        )

    def items(self, examples: Sequence[Example]) -> list[Item]:
        """The examples as the network reads them."""
        texts = [self.passages(example.text) for example in examples]
        flat = [forms for text in texts for forms in text]
        found = self.augmentations(flat)
        samples = map(self._sample, flat, found, self._heads(flat, found))
        return [
            Item([next(samples) for _ in text], example.label)
            for text, example in zip(texts, examples, strict=True)
        ]

    def passages(self, text: str) -> list[list[str]]:
        """A text's passages as `Detector` cuts them. One without words is read as a full stop."""
        layout, words, *_ = read_message(text, self._normalisation)
        windows = [words] if len(words) <= self._whole else passages(layout, words)
        return [[word.form for word in window] or ["."] for window in windows[:MOST_PASSAGES]]

    def augmentations(self, flat: Sequence[Forms]) -> list[Augmentation]:
        """The commonsense for each passage. Runs that drop half of the clause share one cache."""
        model, relations, phrases = self.augmenter
        if model is None:
            return [Augmentation()] * len(flat)
        kind = f"Commonsense {model.fingerprint} {phrases}"
        infer = Augmenter(model, CLAUSE, phrases).augmentations
        found = remembered(kind, flat, infer, progress="Commonsense")
        with_effect, with_reaction = (name in relations for name in CLAUSE)
        return [
            Augmentation(effect if with_effect else None, feeling if with_reaction else None, words)
            for effect, feeling, words, *_ in found
        ]

    def save(self, path: Path, train: Sequence[Example], details: Mapping[str, Any]) -> None:
        """Write the model folder, uncalibrated. The network is of no further use for training."""
        details = {**self.start.details, "commonsense": self._keep_commonsense(path), **details}
        network = self.network.cpu()
        if isinstance(network, Exportable):
            if self.settings.architecture is None:
                round_at_random(network, self.settings.seed)
            spread = train[:: 1 + len(train) // SAMPLES] if self._fixes_scales else []
            flat = [forms for example in spread for forms in self.passages(example.text)]
            typical = [[*f, *b.added] for f, b in zip(flat, self.augmentations(flat), strict=True)]
            export_detector(network, self.start.pieces, typical, path, details)
            return
        manifest = {
            "kind": "detector",
            "architecture": self.settings.architecture,
            "threshold": 0.5,
            "calibration": UNCALIBRATED,
            "reads_whole": self._whole,
            "normalisation": self._normalisation,
            **details,
        }
        tokenizer = self.start.pieces.tokenizer.to_str().encode()
        write_folder(path, manifest, {WEIGHTS: save_weights(network), TOKENIZER: tokenizer})

    def _sample(self, forms: Forms, augmentation: Augmentation, heads: list[int]) -> Sample:
        pieces = self.start.pieces
        if not isinstance(self.network, ToneNetwork):
            return encode(pieces, [*forms, *augmentation.added], heads, augmentation.knowledge)
        clause, clause_heads = augmentation.nodes(pieces)
        return encode(pieces, forms)._replace(clause=clause, clause_heads=clause_heads)

    def _words(self, train: Sequence[Example]) -> Iterable[Forms]:
        flat = [forms for example in train for forms in self.passages(example.text)]
        yield from flat
        yield from (augmentation.added for augmentation in self.augmentations(flat))

    def _heads(self, flat: Sequence[Forms], found: Sequence[Augmentation]) -> list[list[int]]:
        if not self.start.parsed:
            return [[]] * len(flat)
        from deadpan.text.dependencies import attach, parse

        def parsed(passages: Sequence[Forms]) -> list[list[int]]:
            return remembered("Parsing en_core_web_sm 3.8.0", passages, parse, progress="Parsing")

        clauses = [augmentation.added for augmentation in found]
        if isinstance(self.network, Exportable):  # its arc head sees the two apart
            return list(map(attach, parsed(flat), parsed(clauses)))
        return parsed([[*forms, *clause] for forms, clause in zip(flat, clauses, strict=True)])

    def _keep_commonsense(self, path: Path) -> dict[str, Any] | None:
        model, relations, phrases = self.augmenter
        if model is None:
            return None
        entry = {"fingerprint": model.fingerprint, "relations": relations, "phrases": phrases}
        if isinstance(model, Ranker):
            copy_ranker(model.folder, path)
            return {"path": RANKER, **entry}
        if self.settings.commonsense is None:
            return {"name": self.settings.base_folder().manifest["commonsense"]["name"], **entry}
        given = self.settings.commonsense
        folder = Path(given.removeprefix(AAAI)).expanduser()
        if folder.is_dir() and given.removeprefix(AAAI) != "comet":
            prefix = AAAI if given.startswith(AAAI) else ""
            given = f"{prefix}{folder.resolve()}"
        return {"name": given, **entry}


def augmenter_for(settings: Settings) -> Augmenter:
    """The commonsense that a run with these settings reads."""
    if (design := settings.design) is None:
        own = Augmenter.of(settings.base_folder())
        if own.model and settings.commonsense:
            return own._replace(model=load_commonsense(settings.commonsense))
        return own
    wanted = zip(CLAUSE, (settings.result, settings.reaction), strict=True)
    relations = [name for name, kept in wanted if kept and design.augmented]
    if not (relations or design.knowledge):
        return Augmenter()
    return Augmenter(
        load_commonsense(settings.commonsense or "default"), relations, design.knowledge
    )
