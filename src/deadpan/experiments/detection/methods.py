"""Every system that the tables compare, and the groups that name several at once."""

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple

from deadpan.errors import DeadpanError

DATASET_TITLES = {
    "semeval18": "SemEval18",
    "isarcasmeval": "iSarcasmEval†",
    "ghosh": "Ghosh†",
    "iac-v2": "IAC-V2",
}


class Method(NamedTuple):
    """A row of a table. Without an `architecture` it is no network, and needs one run only."""

    title: str
    architecture: str | None = None
    switches: Mapping[str, Any] = MappingProxyType({})


BY_LAYERS = {n: "sd-aprr" if n == 3 else f"sd-aprr-layers-{n}" for n in range(1, 6)}

METHODS = {
    "majority": Method("Majority class"),
    "tfidf": Method("TF-IDF logistic regression"),
    "nbow": Method("NBOW", "nbow"),
    "bilstm": Method("Bi-LSTM", "bilstm"),
    "siarn": Method("SIARN", "siarn"),
    "miarn": Method("MIARN", "miarn"),
    "saws": Method("SAWS", "saws"),
    "adgcn": Method("ADGCN", "adgcn"),
    "dc-net": Method("DC-Net", "dc-net"),
    "sardeck": Method("SarDeCK", "sardeck"),
    "sd-aprr": Method("SD-APRR", "sd-aprr"),
    "sd-aprr-no-result": Method("w/o Result", "sd-aprr", {"result": False}),
    "sd-aprr-no-reaction": Method("w/o Reaction", "sd-aprr", {"reaction": False}),
    "sd-aprr-no-masking": Method("w/o Masking", "sd-aprr", {"masking": False}),
    "sd-aprr-no-augmentation": Method(
        "w/o Result and Reaction", "sd-aprr", {"result": False, "reaction": False}
    ),
    **{
        name: Method(f"L = {n}", "sd-aprr", {"layers": n})
        for n, name in BY_LAYERS.items()
        if n != 3
    },
    "sd-aprr-bert": Method("SD-APRR on an encoder", "sd-aprr-bert"),
    "sd-aprr-bert-no-result": Method("w/o Result", "sd-aprr-bert", {"result": False}),
    "sd-aprr-bert-no-reaction": Method("w/o Reaction", "sd-aprr-bert", {"reaction": False}),
    "sd-aprr-contextual": Method("SD-APRR, on an encoder", "sd-aprr-contextual"),
}

GROUPS = {
    "table4": list(METHODS)[: list(METHODS).index("sd-aprr") + 1],
    "table5": ["sd-aprr", "sd-aprr-no-result", "sd-aprr-no-reaction", "sd-aprr-no-masking"],
    "table6": ["sd-aprr-bert", "sd-aprr-bert-no-result", "sd-aprr-bert-no-reaction"],
    "figure2": list(BY_LAYERS.values()),
}


def chosen(given: Sequence[str], known: Mapping[str, Sequence[str]], noun: str) -> list[str]:
    """What names, which may be joined by commas, stand for in `known`; everything if none."""
    names = [name.strip() for each in given for name in each.split(",")] or list(known)
    for name in names:
        if name not in known:
            raise DeadpanError(f"There is no {noun} '{name}'. Choose from: {', '.join(known)}.")
    return list(dict.fromkeys(member for name in names for member in known[name]))
