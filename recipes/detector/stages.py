"""What each stage of training reads, and at what rate."""

from typing import NamedTuple


class Stage(NamedTuple):
    """`rows` gives a slice of each source. `rate` is the encoder's peak, and `left` the share of
    it that is left at the end."""

    rows: dict[str, slice]
    rate: float
    left: float


_GENERAL = {
    "isarcasmeval": 5000, "ghosh": 5000, "ptacek": 2500, "sarc-politics": 1200, "sign": 800,
    "figlang-twitter": 1000, "figlang-reddit": 1000, "csc": 400, "plain-goemotions": 1800,
    "plain-banking77": 400, "plain-clinc150": 300, "happydb": 400, "isear": 200, "contrast": 2400,
    "singles": 600, "posts": 3000, "tweeteval-sentiment": 2200, "dynasent": 1500,
}  # fmt: skip
GENERAL = Stage({source: slice(count) for source, count in _GENERAL.items()}, 7e-5, 0.55)
