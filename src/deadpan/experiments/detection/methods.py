"""Every system that the tables compare, and the groups that name several at once."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from deadpan.errors import DeadpanError
from deadpan.training.remedies import AS_PUBLISHED, Remedies

DATASET_TITLES = {
    "semeval18": "SemEval18",
    "isarcasmeval": "iSarcasmEval†",
    "ghosh": "Ghosh†",
    "iac-v2": "IAC-V2",
}


class Method(NamedTuple):
    """A row of a table. Without an `architecture` it is no network, and needs one run only.

    Attributes:
        switches: fields of `Settings`.
        placeholders: links and mentions leave a placeholder in the text, and not nothing.
        ablates: the method that this one lacks a part of.
    """

    title: str
    architecture: str | None = None
    switches: Mapping[str, Any] = MappingProxyType({})
    remedies: Remedies = AS_PUBLISHED
    placeholders: bool = False
    ablates: str | None = None


def _with_ablations(name: str, method: Method, parts: Sequence[str]) -> dict[str, Method]:
    """A method, and after it the method without each of its `parts`."""
    return {name: method} | {
        f"{name}-no-{part}": method._replace(
            title=f"w/o {part.title()}", switches={part: False}, ablates=name
        )
        for part in parts
    }


PUBLISHED, REGULARISED = "sd-aprr", "sd-aprr-regularised"
DIAGNOSED = (PUBLISHED, REGULARISED)
"""Their runs also record what `diagnosis` measures."""
MASKS_SHOWN = (PUBLISHED, "sd-aprr-centred-masks", REGULARISED)
"""Their first seeds make Table 7."""

OURS = Remedies(
    dropout=0.4, class_weights=True, averaging=True, centred_masks=True, split_rates=True
)
"""With placeholders, "our regularisation". It was chosen on dev data."""

_SUSPECTS = {
    f"sd-aprr-{name}": Method(title, "sd-aprr", remedies=remedies)
    for name, title, remedies in (
        ("dropout", f"With dropout of {OURS.dropout}", Remedies(dropout=OURS.dropout)),
        ("weight-decay", "With weight decay of 0.001", Remedies(weight_decay=1e-3)),
        ("class-weights", "With class weights", Remedies(class_weights=True)),
        ("averaging", "With averaged weights", Remedies(averaging=True)),
        ("split-rates", "With split learning rates", Remedies(split_rates=True)),
        ("centred-masks", "With centred masks", Remedies(centred_masks=True)),
    )
} | {"sd-aprr-placeholders": Method("With placeholders", "sd-aprr", placeholders=True)}

_PARTS = ("result", "reaction", "masking")
_PUBLISHED = _with_ablations(PUBLISHED, Method("SD-APRR as published", "sd-aprr"), _PARTS)
_REGULARISED = _with_ablations(
    REGULARISED,
    Method("SD-APRR with our regularisation", "sd-aprr", remedies=OURS, placeholders=True),
    _PARTS,
)
_ON_ENCODER = _with_ablations(
    "sd-aprr-bert", Method("SD-APRR on an encoder", "sd-aprr-bert"), ("result", "reaction")
)

BY_LAYERS = {n: "sd-aprr" if n == 3 else f"sd-aprr-layers-{n}" for n in range(1, 6)}

_BASELINES = {
    "majority": Method("Majority class"),
    "tfidf": Method("TF-IDF logistic regression"),
    "tfidf-placeholders": Method("TF-IDF with placeholders", placeholders=True),
    "nbow": Method("NBOW", "nbow"),
    "bilstm": Method("Bi-LSTM", "bilstm"),
    "siarn": Method("SIARN", "siarn"),
    "miarn": Method("MIARN", "miarn"),
    "saws": Method("SAWS", "saws"),
    "adgcn": Method("ADGCN", "adgcn"),
    "dc-net": Method("DC-Net", "dc-net"),
    "sardeck": Method("SarDeCK", "sardeck"),
}

METHODS = {
    **_BASELINES,
    **_PUBLISHED,
    "sd-aprr-no-augmentation": Method(
        "w/o Result and Reaction",
        "sd-aprr",
        {"result": False, "reaction": False},
        ablates=PUBLISHED,
    ),
    **_REGULARISED,
    "bilstm-regularised": Method(
        "Bi-LSTM with our regularisation",
        "bilstm",
        remedies=OURS._replace(centred_masks=False),
        placeholders=True,
    ),
    **_SUSPECTS,
    **{
        name: Method(f"L = {n}", "sd-aprr", {"layers": n})
        for n, name in BY_LAYERS.items()
        if n != 3
    },
    **_ON_ENCODER,
    "sd-aprr-contextual": Method("SD-APRR's graph on an encoder", "sd-aprr-contextual"),
}

GROUPS = {
    "table4": [*_BASELINES, PUBLISHED, "bilstm-regularised", REGULARISED],
    "table5": [*_PUBLISHED, *_REGULARISED],
    "table6": list(_ON_ENCODER),
    "suspects": [PUBLISHED, *_SUSPECTS, REGULARISED],
    "figure2": list(BY_LAYERS.values()),
}


def chosen(given: Sequence[str], known: Mapping[str, Sequence[str]], noun: str) -> list[str]:
    """What names, which may be joined by commas, stand for in `known`; everything if none."""
    names = [name.strip() for each in given for name in each.split(",")] or list(known)
    for name in names:
        if name not in known:
            raise DeadpanError(f"There is no {noun} '{name}'. Choose from: {', '.join(known)}.")
    return list(dict.fromkeys(member for name in names for member in known[name]))
