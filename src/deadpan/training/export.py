"""Trained networks as model folders that run on the core install."""

import json
from collections.abc import Mapping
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

FLOAT, INT64 = TensorProto.FLOAT, TensorProto.INT64
UNCALIBRATED = {"slope": 1.0, "intercept": 0.0, "base_rate": 0.5, "length_penalty": 0.0}


def export_ranker(
    network: RankerNetwork,
    pieces: Pieces,
    banks: Mapping[str, list[str]],
    path: Path,
    details: Mapping[str, Any],
) -> None:
    """Write a ranker whose answers, per relation, are the phrases in `banks`."""
    g = Graph(network)
    states = g.encoder("pieces", "encoder", network.encoder.config)[-1]
    mean = g.op("ReduceMean", states, axes=[1], keepdims=0)
    embedding = g.op("LpNormalization", mean)
    outputs = {"embedding": (_flat(g, embedding), FLOAT)}
    for relation, phrases in banks.items():
        query = g.product(embedding, SCALE * g.weights[f"maps.{relation}"], name=f"maps.{relation}")
        chances = g.op("Softmax", _flat(g, g.linear(query, f"banks.{relation}")))
        best, ids = g.ops("TopK", 2, chances, g.constant([min(SHORTLIST, len(phrases))]))
        outputs |= {f"{relation}.ids": (ids, INT64), f"{relation}.chances": (best, FLOAT)}
    files = {NETWORK: g.serialise(["pieces"], outputs), BANK: json.dumps(banks, indent=0).encode()}
    _write(path, {"kind": "commonsense", "architecture": "ranker", **details}, files, pieces)


def export_detector(
    network: ContextualSdAprr | PlainEncoder, pieces: Pieces, path: Path, details: Mapping[str, Any]
) -> None:
    """Write a detector. `details` adds to the manifest, and names its ranker if it has one."""
    g = Graph(network)
    layers = g.encoder("pieces", "encoder", network.encoder.config)
    count = g.op("Add", g.op("ReduceMax", "owners", keepdims=0), g.constant(1))
    words = g.op("Range", g.constant(0), count, g.constant(1))
    member = _as_float(g, g.op("Equal", _column(g, words), "owners"))
    pooling = g.op("Div", member, g.op("ReduceSum", member, g.constant([1])))
    states = g.op("MatMul", pooling, layers[-1])
    outputs = {}
    if isinstance(network, ContextualSdAprr):
        lower = g.op("Concat", *(layers[index] for index in READS_LAYERS), axis=-1)
        heads = _heads(g, network.arcs, g.op("MatMul", pooling, lower), words)
        states, mask = _graph_layers(g, len(network.graph), g.linear(states, "nodes"), heads, words)
        outputs = {"masks": (_flat(g, mask), FLOAT), "heads": (heads, INT64)}
    shares = g.op("Div", _flat(g, g.exact_linear(states, "classifier")), _as_float(g, count))
    outputs |= {"logit": (g.op("ReduceSum", shares, keepdims=0), FLOAT), "weights": (shares, FLOAT)}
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
    _write(path, manifest, {NETWORK: g.serialise(["pieces", "owners"], outputs)}, pieces)


def _write(path: Path, manifest: dict[str, Any], files: dict[str, bytes], pieces: Pieces) -> None:
    files = {**files, TOKENIZER: pieces.tokenizer.to_str().encode()}
    write_folder(path, {**manifest, "normalisation": NORMALISATION}, files)


def _heads(g: Graph, arcs: ArcHead, features: str, words: str) -> str:
    """`ArcHead.forward`, then each word's best head."""
    narrow = g.linear(features, "arcs.narrow")
    padded = g.op("Pad", narrow, g.constant([0, 1, 0, 0, 1, 0]))
    before, after = (
        g.op("Slice", padded, g.constant([start]), g.constant([end]), g.constant([1]))
        for start, end in ((0, -2), (2, 1 << 30))
    )
    local = g.op(
        "Relu", g.linear(g.op("Concat", before, narrow, after, axis=-1), "arcs.convolution")
    )
    states = g.stack(g.op("Add", narrow, local), "arcs.context", arcs.context.config)[-1]
    as_heads = g.op("Transpose", g.linear(states, "arcs.head"), perm=[0, 2, 1])
    scores = g.op("MatMul", g.linear(states, "arcs.dependent"), as_heads)
    scores = g.op("Mul", scores, g.constant(np.array(arcs.head.out_features**-0.5, np.float32)))
    offset = g.op("Add", g.op("Sub", words, _column(g, words)), g.constant(FARTHEST))
    offset = g.op("Clip", offset, g.constant(0), g.constant(2 * FARTHEST))
    scores = g.op("Add", scores, g.op("Gather", g.weight("arcs.distance"), offset))
    return _flat(g, g.op("ArgMax", scores, axis=-1))


def _graph_layers(g: Graph, count: int, states: str, heads: str, words: str) -> tuple[str, str]:
    """`adjacency`, then the residual `MaskedGraphLayer`s; gives the states and the last mask."""
    arcs = g.op("Equal", _column(g, heads), words)
    loops = g.op("Equal", _column(g, words), words)
    graph = _as_float(g, g.op("Or", g.op("Or", arcs, g.op("Transpose", arcs)), loops))
    mask = g.constant(np.ones(1, np.float32))
    for name in (f"graph.{index}" for index in range(count)):
        kept = g.op("Mul", mask, states)
        around = g.op("MatMul", graph, kept)
        both = g.linear(kept, f"{name}.own"), g.linear(around, f"{name}.neighbours")
        mask = g.op("Sigmoid", g.exact_linear(g.op("Concat", *both, axis=-1), f"{name}.gate"))
        change = g.linear(g.op("Concat", states, around, axis=-1), f"{name}.update")
        states = g.op("Add", states, g.op("Relu", g.op("Mul", mask, change)))
    return states, mask


def _flat(g: Graph, x: str) -> str:
    return g.op("Reshape", x, g.constant([-1]))


def _column(g: Graph, x: str) -> str:
    return g.op("Unsqueeze", x, g.constant([1]))


def _as_float(g: Graph, x: str) -> str:
    return g.op("Cast", x, to=FLOAT)
