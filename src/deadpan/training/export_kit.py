"""A detector that was trained with low-rank adapters, as a kit that is small enough to ship."""

import hashlib
import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import numpy as np
import onnx
import safetensors.numpy
from torch import Tensor

from deadpan.models.folder import (
    BUNDLED,
    NETWORK,
    RANKER,
    TOKENIZER,
    ModelFolder,
    file_hash,
    write_folder,
)
from deadpan.models.kit import ADAPTERS, GRAPH, encoder_tensors, network_chunks
from deadpan.models.quantise import Array
from deadpan.networks.tone import ToneNetwork
from deadpan.text.pieces import Pieces
from deadpan.training.export import export_detector

Adapters = Mapping[str, tuple[Tensor, Tensor]]
"""By a linear layer's name, `up` (out, rank) and `down` (rank, in). Their product adds to it."""


def export_adapted(
    network: ToneNetwork,
    adapters: Adapters,
    pieces: Pieces,
    encoder_file: Path,
    source: Mapping[str, str],
    path: Path,
    details: Mapping[str, Any],
) -> None:
    """Write a kit, which `models.kit.build` turns into a model folder.

    Args:
        network: its encoder's matrices and embeddings are the pretrained ones, unchanged.
        encoder_file: the pretrained model in safetensors, with names such as `roberta.encoder…`.
        source: that file's `repository`, `revision` and `file` on the model hub.
        details: adds to the manifest.
    """
    default = ModelFolder.open(BUNDLED / "default", "detector", {})
    if pieces.tokenizer.to_str().encode() != default.read(TOKENIZER):
        raise ValueError("A kit has no tokenizer of its own. Give the default detector's.")
    packed = safetensors.numpy.save(_in_int8(network, adapters))
    with tempfile.TemporaryDirectory() as work:
        export_detector(network, pieces, [], Path(work), details)
        whole = ModelFolder.open(work, "detector", {})
        config = whole.manifest["encoder"]
        graph = _without_pretrained(onnx.load(whole.path / NETWORK), encoder_file, config)
    digest = hashlib.sha256()
    for chunk in network_chunks(graph, packed, encoder_file, config):
        digest.update(chunk)
    ranker = ModelFolder.open(BUNDLED / RANKER, "commonsense", {})
    checks = {"size": encoder_file.stat().st_size, "sha256": file_hash(encoder_file)}
    manifest = whole.manifest | {
        "kind": "kit",
        "commonsense": {"path": f"../{RANKER}", "fingerprint": ranker.fingerprint},
        "source": {**source, **checks},
        "builds": whole.manifest["files"] | {NETWORK: digest.hexdigest()},
    }
    write_folder(path, manifest, {GRAPH: graph, ADAPTERS: packed})


def _in_int8(network: ToneNetwork, adapters: Adapters) -> dict[str, Array]:
    """One scale for a whole adapter lets its product be taken in whole numbers."""
    stored = {}
    for name, pair in adapters.items():
        up, down = (part.detach().cpu().double().numpy() for part in pair)
        shape = network.get_parameter(f"{name}.weight").shape
        if not name.startswith("encoder.encoder.") or shape != (len(up), down.shape[1]):
            raise ValueError(f"The adapter of {name} does not fit a layer of the encoder.")
        # Each rank's two halves get the same peak, so that neither is lost in rounding.
        peaks = np.abs(up).max(0).clip(1e-12), np.abs(down).max(1).clip(1e-12)
        balance = np.sqrt(peaks[1] / peaks[0])
        step = np.sqrt(peaks[0] * peaks[1]).max() / 127
        for part, values in (("up", up * balance), ("down", down / balance[:, None])):
            stored[f"{name}.{part}"] = (values / step).round().astype(np.int8, order="C")
        stored[f"{name}.scale"] = np.array([step**2], np.float32)
    return stored


def _without_pretrained(
    model: onnx.ModelProto, encoder_file: Path, config: Mapping[str, Any]
) -> bytes:
    """The graph less each tensor that the file gives. Trained biases and norms stay in it."""
    tensors = {tensor.name: tensor for tensor in model.graph.initializer}
    given = set()
    for name, array in encoder_tensors(encoder_file, config, {}):
        if tensors[name].raw_data == array.tobytes():
            given.add(name)
        elif array.ndim > 1 or name.endswith(".scale"):
            raise ValueError(f"{name} is not as in {encoder_file}. Only adapters may change it.")
    for place in reversed(range(len(tensors))):
        if model.graph.initializer[place].name in given:
            del model.graph.initializer[place]
    return bytes(model.SerializeToString())
