"""How every bundled file is made. See docs/recipes.md."""

import logging
import os
from pathlib import Path

from deadpan import telemetry  # noqa: F401 - must come before transformers

ROOT = Path(__file__).resolve().parent.parent
OWN_DATA = ROOT / "recipes" / "data"
RUNS = Path(os.environ.get("DEADPAN_RUNS", ROOT / "runs"))
KITS = RUNS / "kit"
ENCODER = "sentence-transformers/all-MiniLM-L6-v2"


def public_data() -> Path:
    """The folder that holds `benchmarks/`, `corpus/`, `atomic/` and `events/`."""
    if "DEADPAN_DATA" not in os.environ:
        raise SystemExit("Set DEADPAN_DATA to the benchmarks folder; see docs/recipes.md.")
    return Path(os.environ["DEADPAN_DATA"]).parent


def start_log() -> logging.Logger:
    """A logger that prints progress with the time of day."""
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    for name in ("deadpan", "recipes"):
        logging.getLogger(name).setLevel(logging.INFO)
    return logging.getLogger("recipes")
