"""A kit is a detector less its pretrained encoder. Given that, it builds a whole model folder.

It holds the ONNX graph without the tensors that the encoder's file gives, and low-rank adapters
to add to the encoder's matrices. The tokenizer and the ranker are the default detector's.
"""

import hashlib
from collections.abc import Iterator, Mapping
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np

from deadpan.errors import DeadpanError
from deadpan.models.folder import (
    BUNDLED,
    NETWORK,
    RANKER,
    TOKENIZER,
    ModelFolder,
    copy_ranker,
    file_hash,
    write_manifest,
)
from deadpan.models.manifest import KitManifest, Source
from deadpan.models.onnx_schema import Model
from deadpan.models.quantise import Array, joined, matrix_in_int8, positions, table_in_int8

GRAPH = "graph.onnx"
ADAPTERS = "adapters.safetensors"
"""Holds `NAME.up` and `NAME.down` in int8, and `NAME.scale`, for each adapted linear layer."""

_ONNX_TYPES = {"float32": 1, "int8": 3}


def build(kit: ModelFolder, encoder_file: Path, path: Path) -> None:
    """Write the model folder at `path`, from a kit and the file of the encoder that it names."""
    source = kit.checked(KitManifest).source
    if not is_source(encoder_file, source):
        problem = "is another file, or is damaged" if encoder_file.exists() else "does not exist"
        raise DeadpanError(
            f"{encoder_file} {problem}. Give {source.file} of {source.repository} at revision "
            f"{source.revision} ({source.size:,} bytes)."
        )
    path.mkdir(parents=True, exist_ok=True)
    write_network(kit, encoder_file, path / NETWORK)
    finish(kit, path)


def is_source(file: Path, source: Source) -> bool:
    """Whether this is the very file that a kit was trained on."""
    return (
        file.is_file() and file.stat().st_size == source.size and file_hash(file) == source.sha256
    )


def write_network(kit: ModelFolder, encoder_file: Path, target: Path) -> None:
    """Write the whole ONNX file, and check it against the hash that the kit was made with."""
    digest = hashlib.sha256()
    chunks = network_chunks(
        kit.read(GRAPH), kit.read(ADAPTERS), encoder_file, kit.manifest["encoder"]
    )
    with target.open("wb") as file:
        for chunk in chunks:
            digest.update(chunk)
            file.write(chunk)
    if digest.hexdigest() != kit.checked(KitManifest).builds[NETWORK]:
        raise DeadpanError(
            "The network built on this machine is not the one that was trained. Report this, and "
            "build the folder on another machine with: deadpan download large -o DIR"
        )


def finish(kit: ModelFolder, path: Path) -> None:
    """Add to the network in `path` all else that a folder needs to stand alone."""
    default = ModelFolder.open(BUNDLED / "default", "detector", {})
    (path / TOKENIZER).write_bytes(default.read(TOKENIZER))
    copy_ranker(ModelFolder.open(BUNDLED / RANKER, "commonsense", {}), path)
    write_manifest(path, built_manifest(kit))


def built_manifest(kit: ModelFolder) -> dict[str, Any]:
    """The manifest of the folder that a kit builds. It is the same on every machine."""
    files = kit.checked(KitManifest).builds
    kept = {key: value for key, value in kit.manifest.items() if key != "builds"}
    commonsense = kept["commonsense"] | {"path": RANKER}
    return kept | {"kind": "detector", "commonsense": commonsense, "files": files}


def network_chunks(
    graph: bytes, adapters: bytes, encoder_file: Path, config: Mapping[str, Any]
) -> Iterator[bytes]:
    """The ONNX file, a tensor at a time, so that it is never whole in memory.

    Protobuf reads messages that follow one another as one, with their lists joined.
    """
    from safetensors.numpy import load

    yield graph
    present = {tensor.name for tensor in Model.FromString(graph).graph.initializer}
    for name, array in encoder_tensors(encoder_file, config, load(adapters)):
        if name not in present:
            more = Model()
            more.graph.initializer.add(
                dims=array.shape,
                data_type=_ONNX_TYPES[array.dtype.name],
                name=name,
                raw_data=array.tobytes(),
            )
            yield more.SerializeToString()


def encoder_tensors(
    file: Path, config: Mapping[str, Any], adapters: Mapping[str, Array]
) -> Iterator[tuple[str, Array]]:
    """Each tensor that an exported graph holds of the pretrained encoder, with adapters merged."""
    weights = partial(_merged, file, config["model_type"], adapters)

    def norm(name: str) -> Iterator[tuple[str, Array]]:
        for part in (f"{name}.LayerNorm.weight", f"{name}.LayerNorm.bias"):
            yield part, weights(part)

    def coded(name: str, codes: Array, scales: Array) -> Iterator[tuple[str, Array]]:
        yield f"{name}.weight", codes
        yield f"{name}.scale", scales

    embeddings = "encoder.embeddings"
    words = f"{embeddings}.word_embeddings"
    yield from coded(words, *table_in_int8(weights(f"{words}.weight")))
    places = positions(weights, embeddings, config["model_type"], config["pad_token_id"])
    yield f"{embeddings}.positions", places
    yield from norm(embeddings)
    for index in range(config["num_hidden_layers"]):
        layer = f"encoder.encoder.layer.{index}"
        attention = f"{layer}.attention.self"
        yield from coded(attention, *matrix_in_int8(joined(weights, attention, "weight")))
        yield f"{attention}.bias", joined(weights, attention, "bias")
        for part in ("attention.output", "intermediate", "output"):
            dense = f"{layer}.{part}.dense"
            yield from coded(dense, *matrix_in_int8(weights(f"{dense}.weight")))
            yield f"{dense}.bias", weights(f"{dense}.bias")
        yield from norm(f"{layer}.attention.output")
        yield from norm(f"{layer}.output")


def _merged(file: Path, model_type: str, adapters: Mapping[str, Array], name: str) -> Array:
    """One of the encoder's parameters, by its name in the detector."""
    from safetensors import safe_open

    # Opened anew for each, or all that was read of the mapped file would stay in memory.
    with safe_open(file, "numpy") as stored:
        weight: Array = stored.get_tensor(model_type + name.removeprefix("encoder"))
    layer = name.removesuffix(".weight")
    if f"{layer}.up" in adapters:
        # Whole numbers below 2²⁴: the product is exact, in whatever order it is summed.
        up, down = (adapters[f"{layer}.{part}"].astype(np.float32) for part in ("up", "down"))
        weight = weight + (up @ down) * adapters[f"{layer}.scale"]
    return weight
