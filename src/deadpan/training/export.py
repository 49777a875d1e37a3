"""Trained networks as model folders that run on the core install."""

import json
import random
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np

from deadpan.commonsense.ranker import BANK, SHORTLIST
from deadpan.models.folder import NETWORK, TOKENIZER, write_folder
from deadpan.networks.contextual import ContextualSdAprr, PlainEncoder
from deadpan.networks.ranker import SCALE, RankerNetwork
from deadpan.networks.tone import ToneNetwork
from deadpan.text.normalise import NORMALISATION
from deadpan.text.pieces import Pieces
from deadpan.training import onnx_heads
from deadpan.training.onnx_graph import FLOAT, INT64, Graph, Outputs
from deadpan.training.scales import Inputs

UNCALIBRATED = {"slope": 1.0, "intercept": 0.0, "base_rate": 0.5, "length_penalty": 0.0}
SAMPLES = 300
"""How many typical passages the int8 scales are fixed on."""

Passages = Sequence[Sequence[str]]
Exportable = ToneNetwork | ContextualSdAprr | PlainEncoder
"""The networks that are saved as ONNX."""


def export_ranker(
    network: RankerNetwork,
    pieces: Pieces,
    typical: Passages,
    banks: Mapping[str, list[str]],
    path: Path,
    details: Mapping[str, Any],
) -> None:
    """Write a ranker whose answers, per relation, are the phrases in `banks`."""
    g = Graph(network)
    states = g.encoder("pieces", "encoder", network.encoder.config)[-1]
    embedding = g.op("LpNormalization", g.total(states))
    outputs: Outputs = {"embedding": (embedding, FLOAT)}
    scaled = g.op("Mul", g.axis(embedding, 1), g.constant(np.array(SCALE, np.float32)))
    for head in network.heads:
        outputs[head] = (g.op("Flatten", g.exact_linear(scaled, f"heads.{head}")), FLOAT)
    for relation, phrases in banks.items():
        query = g.product(embedding, SCALE * g.weights[f"maps.{relation}"], name=f"maps.{relation}")
        chances = g.op("Softmax", g.linear(query, f"banks.{relation}"))
        best, ids = g.ops("TopK", 2, chances, g.constant([min(SHORTLIST, len(phrases))]))
        outputs |= {f"{relation}.ids": (ids, INT64), f"{relation}.chances": (best, FLOAT)}
    files = {
        NETWORK: g.serialise(["pieces"], outputs, _samples(pieces, typical, ["pieces"])),
        BANK: json.dumps(banks, indent=0).encode(),
    }
    manifest = {"kind": "commonsense", "architecture": "ranker", "normalisation": 1, **details}
    _write(path, manifest, files, pieces)


def export_detector(
    network: Exportable,
    pieces: Pieces,
    typical: Passages,
    path: Path,
    details: Mapping[str, Any],
) -> None:
    """Write a detector. `details` adds to the manifest, and names its ranker if it has one.

    `typical` holds passages as the network reads them, on which its int8 scales are fixed. With
    none, the scales follow each text: slower, but RoBERTa's few huge activations need it.
    """
    g = Graph(network)
    tone = isinstance(network, ToneNetwork)
    has_graph = isinstance(network, ContextualSdAprr) or (tone and network.graph is not None)
    if tone and has_graph and typical:
        raise ValueError("A tone network with a graph takes one text a call. Give no passages.")
    layers = g.encoder("pieces", "encoder", network.encoder.config)
    words = onnx_heads.words_of(g, alone=not typical, parsed=has_graph)
    if isinstance(network, ToneNetwork):
        outputs = onnx_heads.tone(g, network, layers, words)
    else:
        outputs = onnx_heads.contextual(g, network, layers, words)
    names = [["encoder", "sd-aprr-contextual"], ["tone", "sd-aprr-tone"]]
    manifest = {
        "kind": "detector",
        "architecture": names[tone][has_graph],
        "normalisation": NORMALISATION if tone else 1,
        "one_at_a_time": not typical,
        "commonsense": None,
        "threshold": 0.5,
        "calibration": UNCALIBRATED,
        "trained_on": {},
        "encoder": network.encoder.config.to_diff_dict(),
        **details,
    }
    inputs = ["pieces", "owners"] + (["clause", "clause_heads"] if tone and has_graph else [])
    files = {NETWORK: g.serialise(inputs, outputs, _samples(pieces, typical, inputs))}
    _write(path, manifest, files, pieces)


def _samples(pieces: Pieces, typical: Passages, names: list[str]) -> list[Inputs]:
    chosen = random.Random(0).sample(typical, min(len(typical), SAMPLES))
    encoded = (np.array(pieces.encode(forms), np.int64)[:, None] for forms in chosen)
    return [dict(zip(names, arrays, strict=False)) for arrays in encoded]


def _write(path: Path, manifest: dict[str, Any], files: dict[str, bytes], pieces: Pieces) -> None:
    write_folder(path, manifest, {**files, TOKENIZER: pieces.tokenizer.to_str().encode()})
