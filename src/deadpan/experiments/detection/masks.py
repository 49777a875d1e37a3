"""What the last graph layer keeps of each word: the material of Table 7."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager
from statistics import fmean
from typing import Any

import torch
from torch import Tensor, nn

from deadpan.detection.augment import Augmentation
from deadpan.evaluation.datasets import Example
from deadpan.training.epochs import results
from deadpan.training.run import TrainingRun

EXAMPLES = (
    "So glad the neighbours chose six on a Sunday morning to try out their new drill.",
    "Lucky me, the bill for a five minute appointment is only half of my rent.",
    "Nothing beats spending the whole weekend at the office again.",
)
"""Model-written, on the subjects of the paper's three: a results folder holds no benchmark text."""

_RESULT_LINKER, _REACTION_LINKER = 2, 3  # "then may", "and I feel"


def mask_record(training: TrainingRun, test: Sequence[Example]) -> dict[str, Any]:
    """Each example's words with their masks, and on `test` their means and each layer's spread."""
    by_part = defaultdict(list)
    with _masks_by_layer(training.network) as by_layer:
        for words in _masked_words(training, test):
            for _, part, mask in words:
                by_part[part].append(mask)
    examples = _masked_words(training, [Example(text, 1) for text in EXAMPLES])
    return {
        "means": {part: round(fmean(masks), 4) for part, masks in by_part.items()},
        "spread": [round(float(torch.cat(masks).std()), 4) for masks in by_layer.values()],
        "examples": [[(word, round(mask, 3)) for word, _, mask in words] for words in examples],
    }


@contextmanager
def _masks_by_layer(network: nn.Module) -> Iterator[dict[nn.Module, list[Tensor]]]:
    """Collects the masks that each graph layer gives to real words while the block runs."""
    found: dict[nn.Module, list[Tensor]] = defaultdict(list)

    def collect(layer: nn.Module, given: tuple[Tensor, ...], made: tuple[Tensor, Tensor]) -> None:
        graph, mask = given[2], made[1]
        found[layer].append(mask[graph.any(-1)])

    with ExitStack() as hooks:
        for layer in network.get_submodule("graph").children():
            hooks.enter_context(layer.register_forward_hook(collect))
        yield found


def _masked_words(
    training: TrainingRun, examples: Sequence[Example]
) -> Iterator[list[tuple[str, str, float]]]:
    flat = [forms for example in examples for forms in training.passages(example.text)]
    samples = [sample for item in training.items(examples) for sample in item.samples]
    masks: dict[int, list[float]] = {}
    for chosen, result in results(training.network, samples):
        assert result.masks is not None
        masks |= zip(chosen, result.masks.tolist(), strict=True)
    for index, (forms, found) in enumerate(zip(flat, training.augmentations(flat), strict=True)):
        parts = ["text"] * len(forms) + _parts(found)
        yield list(zip([*forms, *found.added], parts, masks[index], strict=False))


def _parts(found: Augmentation) -> list[str]:
    halves = (
        (found.effect, "result", _RESULT_LINKER),
        (found.reaction, "reaction", _REACTION_LINKER),
    )
    parts = []
    for phrase, part, linking in halves:
        if phrase:
            parts += ["linkers"] * linking + [part] * len(phrase.split())
    return parts
