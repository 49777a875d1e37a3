"""From an int8 ONNX detector back to a PyTorch network, and onto the int8 grid again."""

import numpy as np
import onnx
import torch
from torch import Tensor, nn
from transformers import AutoConfig, AutoModel

from deadpan.models.folder import NETWORK, ModelFolder
from deadpan.models.quantise import WEIGHT_LIMIT
from deadpan.networks.contextual import ContextualSdAprr, PlainEncoder
from deadpan.networks.tone import ClauseGraph, ToneNetwork
from deadpan.training import four_bits
from deadpan.training.export import Exportable


def restore(folder: ModelFolder) -> Exportable:
    """The network that `export_detector` wrote, to within the rounding of its weights."""
    graph = onnx.load_from_string(folder.read(NETWORK)).graph
    stored = {
        tensor.name: torch.from_numpy(np.array(onnx.numpy_helper.to_array(tensor)))
        for tensor in graph.initializer
    }
    config = AutoConfig.for_model(**folder.manifest["encoder"])
    encoder = AutoModel.from_config(config, add_pooling_layer=False)
    layers = sum(name.endswith(".gate.bias") for name in stored)
    network: Exportable
    if "graph.nodes.bias" in stored:
        width = len(stored["graph.nodes.bias"])
        network = ToneNetwork(encoder, ClauseGraph(config.hidden_size, width, layers))
    elif "spans.bias" in stored:
        network = ToneNetwork(encoder)
    elif "nodes.bias" in stored:
        network = ContextualSdAprr(encoder, len(stored["nodes.bias"]), layers)
    else:
        network = PlainEncoder(encoder)
    state = network.state_dict()
    network.load_state_dict({name: _parameter(name, old, stored) for name, old in state.items()})
    return network.eval()


def round_at_random(network: nn.Module, seed: int) -> None:
    """Move the trained matrices onto the int8 grid, up or down with the odds that keep their mean.

    Restored weights start on the grid, and fine-tuning moves most by less than half a step.
    Rounding to the nearest step would put them back where they began.
    """
    generator = torch.Generator().manual_seed(seed)
    for layer in network.modules():
        if isinstance(layer, nn.Linear) and layer.weight.requires_grad and layer.out_features > 1:
            weight = layer.weight.data
            step = weight.abs().amax(1, keepdim=True).clamp(min=1e-8) / WEIGHT_LIMIT
            codes = (weight / step + torch.rand(weight.shape, generator=generator)).floor()
            weight.copy_(codes.clamp(-WEIGHT_LIMIT, WEIGHT_LIMIT) * step)


def _parameter(name: str, old: Tensor, stored: dict[str, Tensor]) -> Tensor:
    *parents, module, part = name.split(".")
    parent = ".".join(parents)
    if module in ("query", "key", "value"):  # stored as one matrix
        return _as_float(f"{parent}.{part}", stored).chunk(3)[
            ("query", "key", "value").index(module)
        ]
    if module == "position_embeddings":  # stored with the token type's embedding added
        positions = stored[f"{parent}.positions"][0]  # RoBERTa's first rows are never read
        return torch.cat([torch.zeros_like(old[len(positions) :]), positions])
    if module == "token_type_embeddings" or "arcs.context.embeddings.word_" in name:
        return torch.zeros_like(old)
    return _as_float(name, stored)


def _as_float(name: str, stored: dict[str, Tensor]) -> Tensor:
    if stored[name].is_floating_point():
        return stored[name]
    scales = stored[name.removesuffix("weight") + "scale"]
    if stored[name].dtype == torch.uint8:
        return torch.from_numpy(four_bits.unpack(stored[name].numpy(), scales.numpy()))
    scaled = stored[name] * scales
    return scaled if "word_embeddings" in name else scaled.T
