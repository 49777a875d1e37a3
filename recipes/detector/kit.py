"""The trained `large` as a kit, and as the folder that the kit builds."""

from collections.abc import Mapping
from pathlib import Path

from huggingface_hub import hf_hub_download

from deadpan.models.folder import ModelFolder
from deadpan.models.kit import build
from deadpan.networks.tone import ToneNetwork
from deadpan.text.pieces import Pieces
from deadpan.training.export_kit import export_adapted
from recipes import KITS, RUNS
from recipes.detector.low_rank import GAIN, Adapted
from recipes.detector.train import ENCODERS, cut_encoder

SOURCE = {
    "repository": ENCODERS["large"],
    "revision": "722cf37b1afa9454edce342e7895e588b6ff1d59",
    "file": "model.safetensors",
}


def export_large(network: ToneNetwork, pieces: Pieces, details: Mapping[str, object]) -> None:
    """Write the kit, and build `large` from it under the runs folder."""
    adapters = {
        name: (GAIN * layer.up, layer.down)
        for name, layer in network.named_modules()
        if isinstance(layer, Adapted) and layer.rank
    }
    plain = ToneNetwork(cut_encoder("large"), network.graph)
    plain.load_state_dict(network.state_dict(), strict=False)  # all but the adapters
    file = Path(hf_hub_download(SOURCE["repository"], SOURCE["file"], revision=SOURCE["revision"]))
    export_adapted(plain, adapters, pieces, file, SOURCE, KITS / "large", details)
    build(ModelFolder.open(KITS / "large", "kit", {}), file, RUNS / "large")
