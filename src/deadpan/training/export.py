"""Trained networks as model folders that run on the core install."""

import json
import random
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from onnx import TensorProto

from deadpan.commonsense.ranker import BANK, SHORTLIST
from deadpan.models.folder import NETWORK, TOKENIZER, write_folder
from deadpan.networks.arc_head import FARTHEST, READS_LAYERS, ArcHead
from deadpan.networks.contextual import ContextualSdAprr, PlainEncoder
from deadpan.networks.ranker import SCALE, RankerNetwork
from deadpan.text.normalise import NORMALISATION
from deadpan.text.pieces import Pieces
from deadpan.training.onnx_graph import Graph
from deadpan.training.scales import Inputs

FLOAT, INT64 = TensorProto.FLOAT, TensorProto.INT64
UNCALIBRATED = {"slope": 1.0, "intercept": 0.0, "base_rate": 0.5, "length_penalty": 0.0}
SAMPLES = 300
"""How many typical passages the int8 scales are fixed on."""

Passages = Sequence[Sequence[str]]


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
    outputs = {"embedding": (embedding, FLOAT)}
    scaled = g.op("Mul", _axis(g, embedding, 1), g.constant(np.array(SCALE, np.float32)))
    for head in network.heads:
        outputs[head] = (g.op("Flatten", g.exact_linear(scaled, f"heads.{head}")), FLOAT)
    for relation, phrases in banks.items():
        query = g.product(embedding, SCALE * g.weights[f"maps.{relation}"], name=f"maps.{relation}")
        chances = g.op("Softmax", g.linear(query, f"banks.{relation}"))
        best, ids = g.ops("TopK", 2, chances, g.constant([min(SHORTLIST, len(phrases))]))
        outputs |= {f"{relation}.ids": (ids, INT64), f"{relation}.chances": (best, FLOAT)}
    files = {
        NETWORK: g.serialise(outputs, _samples(pieces, typical, ["pieces"])),
        BANK: json.dumps(banks, indent=0).encode(),
    }
    _write(path, {"kind": "commonsense", "architecture": "ranker", **details}, files, pieces)


def export_detector(
    network: ContextualSdAprr | PlainEncoder,
    pieces: Pieces,
    typical: Passages,
    path: Path,
    details: Mapping[str, Any],
) -> None:
    """Write a detector. `details` adds to the manifest, and names its ranker if it has one.

    `typical` holds passages as the network reads them, on which its int8 scales are fixed.
    """
    g = Graph(network)
    layers = g.encoder("pieces", "encoder", network.encoder.config)
    # Words are padded to a number that the pieces decide, so that no other text has a say in it.
    most = g.op("Sub", g.op("Gather", g.op("Shape", "owners"), g.constant(1)), g.constant(2))
    if isinstance(network, ContextualSdAprr):
        most = g.op("Min", most, g.constant(network.arcs.context.config.max_position_embeddings))
    words = g.op("Range", g.constant(0), most, g.constant(1))
    member = _as_float(g, g.op("Equal", _axis(g, words, 1), _axis(g, "owners", 1)))
    sizes = g.op("ReduceSum", member, g.constant([-1]))
    one = g.constant(np.ones(1, np.float32))
    pooling, real = g.op("Div", member, g.op("Max", sizes, one)), g.op("Min", sizes, one)
    count = g.total(real)
    states = g.op("MatMul", pooling, layers[-1])
    outputs = {}
    if isinstance(network, ContextualSdAprr):
        lower = g.op("Concat", *(layers[index] for index in READS_LAYERS), axis=-1)
        narrow = g.op("MatMul", pooling, g.linear(lower, "arcs.narrow"))
        heads = _heads(g, network.arcs, narrow, words, count)
        graph = g.op("Mul", _links(g, heads, words), g.op("Mul", real, _transposed(g, real)))
        states, mask = _graph_layers(g, network, g.linear(states, "nodes"), graph)
        outputs = {"masks": (g.op("Gather", mask, g.constant(0), axis=2), FLOAT)}
        outputs["heads"] = (heads, INT64)
    scores = g.op("Flatten", g.op("Mul", g.exact_linear(states, "classifier"), real))
    shares = g.op("Div", scores, count)
    outputs |= {"logit": (g.total(shares), FLOAT), "weights": (shares, FLOAT)}
    manifest = {
        "kind": "detector",
        "architecture": "sd-aprr-contextual" if "heads" in outputs else "encoder",
        "commonsense": None,
        "threshold": 0.5,
        "calibration": UNCALIBRATED,
        "trained_on": {},
        "encoder": network.encoder.config.to_diff_dict(),
        **details,
    }
    samples = _samples(pieces, typical, ["pieces", "owners"])
    _write(path, manifest, {NETWORK: g.serialise(outputs, samples)}, pieces)


def _samples(pieces: Pieces, typical: Passages, names: list[str]) -> list[Inputs]:
    chosen = random.Random(0).sample(typical, min(len(typical), SAMPLES))
    encoded = (np.array(pieces.encode(forms), np.int64)[:, None] for forms in chosen)
    return [dict(zip(names, arrays, strict=False)) for arrays in encoded]


def _write(path: Path, manifest: dict[str, Any], files: dict[str, bytes], pieces: Pieces) -> None:
    files = {**files, TOKENIZER: pieces.tokenizer.to_str().encode()}
    write_folder(path, {**manifest, "normalisation": NORMALISATION}, files)


def _heads(g: Graph, arcs: ArcHead, narrow: str, words: str, count: str) -> str:
    """`ArcHead.forward` from its first layer's output, then each word's best head."""
    padded = g.op("Pad", narrow, g.constant([0, 1, 0, 0, 1, 0]))
    before, after = (
        g.op("Slice", padded, g.constant([start]), g.constant([end]), g.constant([1]))
        for start, end in ((0, -2), (2, 1 << 30))
    )
    local = g.op(
        "Relu", g.linear(g.op("Concat", before, narrow, after, axis=-1), "arcs.convolution")
    )
    lengths = g.op("Cast", g.op("Reshape", count, g.constant([-1])), to=TensorProto.INT32)
    states = g.stack(g.op("Add", narrow, local), "arcs.context", arcs.context.config, lengths)[-1]
    as_heads = _transposed(g, g.linear(states, "arcs.head"))
    scores = g.op("MatMul", g.linear(states, "arcs.dependent"), as_heads)
    scores = g.op("Mul", scores, g.constant(np.array(arcs.head.out_features**-0.5, np.float32)))
    offset = g.op("Add", g.op("Sub", words, _axis(g, words, 1)), g.constant(FARTHEST))
    offset = g.op("Clip", offset, g.constant(0), g.constant(2 * FARTHEST))
    scores = g.op("Add", scores, g.op("Gather", g.weight("arcs.distance"), offset))
    padding = _as_float(g, g.op("GreaterOrEqual", _as_float(g, words), _axis(g, count, 1)))
    scores = g.op("Sub", scores, g.op("Mul", padding, g.constant(np.array(1e4, np.float32))))
    return g.op("ArgMax", scores, axis=-1, keepdims=0)


def _links(g: Graph, heads: str, words: str) -> str:
    """`adjacency`, with the padding still in it."""
    arcs = _as_float(g, g.op("Equal", _axis(g, heads, 2), words))
    loops = _as_float(g, g.op("Equal", _axis(g, words, 1), words))
    return g.op("Max", arcs, _transposed(g, arcs), loops)


def _graph_layers(g: Graph, network: ContextualSdAprr, states: str, graph: str) -> tuple[str, str]:
    """The residual `MaskedGraphLayer`s; gives the states and the last mask, as wide as they are."""
    mask = g.constant(np.ones(1, np.float32))
    for name in (f"graph.{index}" for index in range(len(network.graph))):
        kept = g.op("Mul", mask, states)
        around = g.op("MatMul", graph, kept)
        both = g.linear(kept, f"{name}.own"), g.linear(around, f"{name}.neighbours")
        gate = g.exact_linear(g.op("Concat", *both, axis=-1), f"{name}.gate")
        # Widened first: Sigmoid may round the values left over from whole vectors differently.
        mask = g.op("Sigmoid", g.op("Expand", gate, g.constant([network.nodes.out_features])))
        change = g.linear(g.op("Concat", states, around, axis=-1), f"{name}.update")
        states = g.op("Add", states, g.op("Relu", g.op("Mul", mask, change)))
    return states, mask


def _axis(g: Graph, x: str, place: int) -> str:
    return g.op("Unsqueeze", x, g.constant([place]))


def _transposed(g: Graph, x: str) -> str:
    return g.op("Transpose", x, perm=[0, 2, 1])


def _as_float(g: Graph, x: str) -> str:
    return g.op("Cast", x, to=FLOAT)
