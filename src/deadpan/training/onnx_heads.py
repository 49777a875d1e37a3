"""The detectors' layers above their encoders, written as ONNX operators."""

from typing import NamedTuple

import numpy as np
from onnx import TensorProto
from torch import nn

from deadpan.networks.arc_head import FARTHEST, MOST_WORDS, READS_LAYERS, ArcHead
from deadpan.networks.contextual import ContextualSdAprr, PlainEncoder
from deadpan.networks.tone import CLAUSE_GAIN, ClauseGraph, ToneNetwork
from deadpan.training.onnx_graph import FLOAT, INT64, Graph, Outputs


class Words(NamedTuple):
    """Names of values: `places` (words), `pooling` (texts, words, pieces), `real` (texts, words, 1)
    and `size` (texts, 1)."""

    places: str
    pooling: str
    real: str
    size: str


def words_of(g: Graph, *, alone: bool, parsed: bool) -> Words:
    """Texts that share a call are padded to a number of words that their pieces decide, so that
    no other text has a say in it."""
    if alone:
        most = g.op("Add", g.op("ReduceMax", "owners", keepdims=0), g.constant(1))
    else:
        most = g.op("Sub", g.op("Gather", g.op("Shape", "owners"), g.constant(1)), g.constant(2))
    places = _range(g, g.op("Min", most, g.constant(MOST_WORDS)) if parsed else most)
    member = g.as_float(g.op("Equal", g.axis(places, 1), g.axis("owners", 1)))
    sizes = g.op("ReduceSum", member, g.constant([-1]))
    one = g.constant(np.ones(1, np.float32))
    real = g.op("Min", sizes, one)
    return Words(places, g.op("Div", member, g.op("Max", sizes, one)), real, g.total(real))


def contextual(
    g: Graph, network: ContextualSdAprr | PlainEncoder, layers: list[str], words: Words
) -> Outputs:
    """The logit and each word's share of it; with a graph, the masks and heads too."""
    states, outputs = g.op("MatMul", words.pooling, layers[-1]), {}
    if isinstance(network, ContextualSdAprr):
        heads = _heads(g, network.arcs, "arcs", layers, words)
        both_real = g.op("Mul", words.real, g.transposed(words.real))
        graph = g.op("Mul", _links(g, heads, words.places), both_real)
        states, masks = _masked(g, network.graph, "graph", g.linear(states, "nodes"), graph)
        outputs = {"masks": (masks, FLOAT), "heads": (heads, INT64)}
    shares = _shares(g, states, "classifier", words)
    return outputs | {"logit": (g.total(shares), FLOAT), "weights": (shares, FLOAT)}


def tone(g: Graph, network: ToneNetwork, layers: list[str], words: Words) -> Outputs:
    """`ToneNetwork.forward`, with the sentiment as chances."""
    states = g.op("MatMul", words.pooling, layers[-1])
    average = g.axis(g.op("Div", g.total(states), words.size), 1)
    logit = g.op("Reshape", g.exact_linear(average, "classifier"), g.constant([-1]))
    sentiment = g.op("Softmax", g.op("Flatten", g.exact_linear(average, "sentiment")))
    spans = g.op("Reshape", g.exact_linear(states, "spans"), g.constant([0, 0, 2, 3]))
    outputs: Outputs = {"sentiment": (sentiment, FLOAT), "spans": (spans, FLOAT)}
    if network.graph:
        outputs |= _clause_graph(g, network.graph, layers, words, states)
        logit = g.op("Add", logit, g.total(outputs["weights"][0]))
    return outputs | {"logit": (logit, FLOAT)}


def _clause_graph(
    g: Graph, graph: ClauseGraph, layers: list[str], words: Words, states: str
) -> Outputs:
    """`ClauseGraph.forward` for one text, which needs no padding."""
    own = _heads(g, graph.arcs, "graph.arcs", layers, words)
    root = g.op("ArgMax", g.as_float(g.op("Equal", own, words.places)), axis=1)
    shifted = g.op("Add", "clause_heads", g.op("Size", own))
    hung = g.op("Where", g.op("Less", "clause_heads", g.constant(0)), root, shifted)
    heads = g.op("Concat", own, hung, axis=1)
    size = g.op("Size", heads)
    clause = g.lookup("clause", "encoder.embeddings.word_embeddings")
    clause = g.op("Mul", clause, g.constant(np.array(CLAUSE_GAIN, np.float32)))
    nodes = g.linear(g.op("Concat", states, clause, axis=1), "graph.nodes")
    links = _links(g, heads, _range(g, size))
    nodes, masks = _masked(g, graph.layers, "graph.layers", nodes, links)
    scores = g.op("Flatten", g.exact_linear(nodes, "graph.classifier"))
    shares = g.op("Div", scores, g.as_float(size))
    return {"weights": (shares, FLOAT), "masks": (masks, FLOAT), "heads": (heads, INT64)}


def _shares(g: Graph, states: str, name: str, words: Words) -> str:
    scores = g.op("Flatten", g.op("Mul", g.exact_linear(states, name), words.real))
    return g.op("Div", scores, words.size)


def _heads(g: Graph, arcs: ArcHead, name: str, layers: list[str], words: Words) -> str:
    """`ArcHead.forward`, then each word's best head."""
    lower = g.op("Concat", *(layers[index] for index in READS_LAYERS), axis=-1)
    narrow = g.op("MatMul", words.pooling, g.linear(lower, f"{name}.narrow"))
    padded = g.op("Pad", narrow, g.constant([0, 1, 0, 0, 1, 0]))
    before, after = (
        g.op("Slice", padded, g.constant([start]), g.constant([end]), g.constant([1]))
        for start, end in ((0, -2), (2, 1 << 30))
    )
    around = g.op("Concat", before, narrow, after, axis=-1)
    local = g.op("Add", narrow, g.op("Relu", g.linear(around, f"{name}.convolution")))
    lengths = g.op("Cast", g.op("Reshape", words.size, g.constant([-1])), to=TensorProto.INT32)
    states = g.stack(local, f"{name}.context", arcs.context.config, lengths)[-1]
    as_heads = g.transposed(g.linear(states, f"{name}.head"))
    scores = g.op("MatMul", g.linear(states, f"{name}.dependent"), as_heads)
    scores = g.op("Mul", scores, g.constant(np.array(arcs.head.out_features**-0.5, np.float32)))
    offset = g.op("Add", g.op("Sub", words.places, g.axis(words.places, 1)), g.constant(FARTHEST))
    offset = g.op("Clip", offset, g.constant(0), g.constant(2 * FARTHEST))
    scores = g.op("Add", scores, g.op("Gather", g.weight(f"{name}.distance"), offset))
    padding = g.as_float(g.op("GreaterOrEqual", g.as_float(words.places), g.axis(words.size, 1)))
    scores = g.op("Sub", scores, g.op("Mul", padding, g.constant(np.array(1e4, np.float32))))
    return g.op("ArgMax", scores, axis=-1, keepdims=0)


def _links(g: Graph, heads: str, places: str) -> str:
    """`adjacency`, with any padding still in it."""
    arcs = g.as_float(g.op("Equal", g.axis(heads, 2), places))
    loops = g.as_float(g.op("Equal", g.axis(places, 1), places))
    return g.op("Max", arcs, g.transposed(arcs), loops)


def _masked(g: Graph, layers: nn.ModuleList, stem: str, states: str, graph: str) -> tuple[str, str]:
    """`through_layers`: the states, and the last masks (texts, words)."""
    mask = g.constant(np.ones(1, np.float32))
    for name in (f"{stem}.{index}" for index in range(len(layers))):
        kept = g.op("Mul", mask, states)
        around = g.op("MatMul", graph, kept)
        both = g.linear(kept, f"{name}.own"), g.linear(around, f"{name}.neighbours")
        gate = g.exact_linear(g.op("Concat", *both, axis=-1), f"{name}.gate")
        # Widened first: Sigmoid may round the values left over from whole vectors differently.
        width = len(g.weights[f"{name}.own.weight"])
        mask = g.op("Sigmoid", g.op("Expand", gate, g.constant([width])))
        change = g.linear(g.op("Concat", states, around, axis=-1), f"{name}.update")
        states = g.op("Add", states, g.op("Relu", g.op("Mul", mask, change)))
    return states, g.op("Gather", mask, g.constant(0), axis=2)


def _range(g: Graph, count: str) -> str:
    return g.op("Range", g.constant(0), count, g.constant(1))
