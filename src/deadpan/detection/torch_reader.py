"""One passage through one of the paper's architectures. Needs the `train` extra."""

import threading
from collections.abc import Sequence

import torch
from tokenizers import Tokenizer

from deadpan.detection.augment import Augmenter
from deadpan.detection.reader import Excerpt, NetworkOutput
from deadpan.models.folder import TOKENIZER, ModelFolder
from deadpan.networks.architectures import WEIGHTS, architecture_named, load_network
from deadpan.networks.batch import collate, encode
from deadpan.text.pieces import Pieces


class TorchReader:
    """`Reader` for a folder of safetensors. One passage at a time: PyTorch fills the cores."""

    def __init__(self, folder: ModelFolder) -> None:
        design = architecture_named(folder.manifest["architecture"])
        self.gives_evidence = design.augmented
        self.gives_masks = "masking" in design.switches
        self._parsed = design.parsed
        self._pieces = Pieces(Tokenizer.from_buffer(folder.read(TOKENIZER)))
        self._network = load_network(folder.manifest, folder.read(WEIGHTS))
        self._augmenter = Augmenter.of(folder)
        self._lock = threading.Lock()

    def read_many(self, excerpts: Sequence[Excerpt]) -> list[NetworkOutput]:
        """The uncalibrated output of each excerpt."""
        return [self._read(excerpt.forms) for excerpt in excerpts]

    def _read(self, forms: Sequence[str]) -> NetworkOutput:
        [found] = self._augmenter.augmentations([forms])
        words, heads = [*forms, *found.added], None
        with self._lock, torch.no_grad():
            if self._parsed:
                from deadpan.text.dependencies import parse

                [heads] = parse([words])
            sample = encode(self._pieces, words, heads or (), found.knowledge)
            logit, shares, masks, *_ = self._network(collate([sample]))
        if shares is None:
            return NetworkOutput(float(logit), [])
        kept = None if masks is None else masks[0].tolist()
        return NetworkOutput(float(logit), shares[0].tolist(), kept, heads, found.added, found)
