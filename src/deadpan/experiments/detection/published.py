"""The figures that Min et al. (2023) published. Their iSarcasm column stands under iSarcasmEval."""

from deadpan.experiments.detection.methods import DATASET_TITLES

STATISTICS = {
    "semeval18": (3398, 780, 17.4, 49),
    "isarcasmeval": (3116, 887, 27.3, 18),
    "ghosh": (33373, 4121, 12.7, 45),
    "iac-v2": (5216, 1043, 68.3, 50),
}
"""Table 3: training rows, test rows, mean length, per cent sarcastic."""

# Tables 4 to 6: (accuracy, macro-F1) for each data set, in the order of DATASET_TITLES.
_SCORES: dict[str, tuple[tuple[float, float] | None, ...]] = {
    "nbow": ((66.2, 65.1), (75.4, 55.1), (76.1, 75.6), (68.1, 68.0)),
    "bilstm": ((70.8, 69.2), (79.1, 57.9), (78.6, 78.2), (77.2, 77.1)),
    "siarn": ((68.2, 67.0), (78.1, 57.4), (79.1, 78.6), (74.2, 74.1)),
    "miarn": ((68.5, 67.8), (79.4, 57.3), (79.1, 78.6), (75.6, 75.4)),
    "saws": ((69.9, 68.9), (76.8, 57.5), (78.8, 78.5), (76.2, 76.2)),
    "adgcn": ((71.7, 70.1), (79.2, 58.5), (79.7, 79.5), (78.0, 78.0)),
    "dc-net": ((70.8, 69.6), (78.8, 58.7), (80.2, 78.6), (78.0, 77.9)),
    "sardeck": ((71.7, 70.2), (78.1, 59.6), (83.4, 83.0), (77.5, 77.5)),
    "sd-aprr": ((72.2, 70.7), (80.3, 61.2), (82.6, 82.3), (78.8, 78.8)),
    "sd-aprr-no-result": ((72.7, 70.0), (79.1, 59.2), (82.0, 81.3), (78.6, 78.6)),
    "sd-aprr-no-reaction": ((70.9, 70.4), (78.6, 59.5), (82.1, 81.8), (78.5, 78.5)),
    "sd-aprr-no-masking": ((71.5, 70.6), (79.8, 59.8), (83.0, 82.7), (78.0, 78.0)),
    "sd-aprr-bert": (None, None, (82.2, 79.9), (80.1, 80.0)),
    "sd-aprr-bert-no-result": (None, None, (81.7, 79.2), (79.5, 80.0)),
    "sd-aprr-bert-no-reaction": (None, None, (81.8, 78.9), (79.2, 79.4)),
}


def published(method: str, dataset: str, figure: str) -> float | None:
    """The paper's `accuracy` or `macro_f1` in per cent, if it gives one."""
    pair = dict(zip(DATASET_TITLES, _SCORES.get(method, ()), strict=False)).get(dataset)
    return pair[figure == "macro_f1"] if pair else None
