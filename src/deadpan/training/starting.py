"""Where training starts: restored weights, a pretrained encoder or word vectors, and a schedule."""

from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

import torch
from tokenizers import Tokenizer, normalizers
from torch import nn
from transformers import AutoConfig, AutoModel, AutoTokenizer, PreTrainedModel
from transformers.utils import logging

from deadpan.errors import DeadpanError
from deadpan.models.folder import TOKENIZER, ModelFolder
from deadpan.networks.arc_head import READS_LAYERS, ArcHead
from deadpan.networks.architectures import Architecture
from deadpan.networks.contextual import ContextualSdAprr
from deadpan.networks.paper.word_vectors import WordVectors
from deadpan.networks.tone import ToneNetwork
from deadpan.text.pieces import Pieces
from deadpan.training.epochs import Schedule
from deadpan.training.export import UNCALIBRATED
from deadpan.training.remedies import Remedies
from deadpan.training.restore import restore
from deadpan.training.settings import Settings
from deadpan.training.vectors import word_level

LAMBDA = 0.01
"""Equation 6's weight on ‖W‖², against a loss summed over the training rows."""

_WIDEST_SMALL_ENCODER = 512

Forms = Sequence[str]
"""A passage as its words' forms."""


class Start(NamedTuple):
    """`details` go into the manifest. `parsed` says whether training needs spaCy's heads."""

    network: nn.Module
    pieces: Pieces
    schedule: Schedule
    details: dict[str, Any]
    parsed: bool = False


def start(settings: Settings, remedies: Remedies, passages: Iterable[Forms], rows: int) -> Start:
    """The network for `rows` training texts. Only word-level designs look at their `passages`."""
    if (design := settings.design) is None:
        return _restored(settings.base_folder(), settings)
    if design.encoder:
        return _on_encoder(design, settings)
    return _on_word_vectors(design, settings, remedies, passages, rows)


def _on_word_vectors(
    design: Architecture,
    settings: Settings,
    remedies: Remedies,
    passages: Iterable[Forms],
    rows: int,
) -> Start:
    # The pruned vectors give "good", "bad" and "not" one row, so every design may correct them.
    tuned = design.tunes_vectors or settings.vectors is None
    pieces, tables = word_level(passages, settings.vectors, design.lexicon, tuned=tuned)
    switches = settings.switches | ({"centred_masks": True} if remedies.centred_masks else {})
    network = design.build(WordVectors(tables, remedies.dropout), **switches)
    rates = {
        "": 2e-3 if remedies.split_rates else 1e-3,
        "words": 1e-3 if settings.vectors else 3e-3,
    }
    for name, parameter in network.named_parameters():
        if name.endswith(".gate.weight"):
            # At the paper's rate, the reduction added to equation 3 shuts every mask for good.
            nn.init.zeros_(parameter)
            rates[name] = 2e-4
        elif parameter.ndim > 1 and not name.startswith("words."):
            nn.init.xavier_uniform_(parameter)
        if remedies.split_rates and name.endswith(".update.weight"):
            rates[name] = 2e-4
    schedule = Schedule(
        rates,
        *settings.limits,
        l2=remedies.weight_decay or 2 * LAMBDA / rows,
        class_weights=remedies.class_weights,
        averaging=remedies.averaging,
    )
    return Start(network, pieces, schedule, {"switches": switches}, design.parsed)


def _restored(base: ModelFolder, settings: Settings) -> Start:
    """The arc head and the layers it reads stay fixed, so the graph stays right without spaCy."""
    network = restore(base)
    network.encoder.embeddings.requires_grad_(False)
    for arcs in (module for module in network.modules() if isinstance(module, ArcHead)):
        arcs.requires_grad_(False)
        for index in range(max(READS_LAYERS)):
            network.encoder.get_submodule(f"encoder.layer.{index}").requires_grad_(False)
    if isinstance(network, ToneNetwork):  # labels of sarcasm have nothing to teach these
        network.sentiment.requires_grad_(False)
        network.spans.requires_grad_(False)
    rates = {"": 3e-4, "encoder": _rate(network.encoder)}
    schedule = Schedule(rates, *settings.limits, batch_size=16, may_keep_start=True)
    was = base.manifest["calibration"]
    details = {
        "base": base.fingerprint,
        "trained_on": base.manifest["trained_on"],
        "calibration": UNCALIBRATED | {"length_penalty": was["length_penalty"] / was["slope"]},
    }
    pieces = Pieces(Tokenizer.from_buffer(base.read(TOKENIZER)))
    return Start(network, pieces, schedule, details)


def _rate(encoder: PreTrainedModel) -> float:
    return 1e-4 if encoder.config.hidden_size <= _WIDEST_SMALL_ENCODER else 3e-5


def _on_encoder(design: Architecture, settings: Settings) -> Start:
    name = str(settings.encoder or design.encoder)
    encoder, pieces = _pretrained(name)
    network = design.build(encoder, **settings.switches)
    rate = _rate(encoder)
    if isinstance(network, ContextualSdAprr):
        _require_exportable(encoder, pieces, name)
        encoder.get_input_embeddings().requires_grad_(False)
        rates = {"": 3e-4, "encoder": rate, "arcs": 1.5e-3}
        return Start(network, pieces, Schedule(rates, *settings.limits), {}, design.parsed)
    config = {**encoder.config.to_diff_dict(), "model_type": encoder.config.model_type}
    details = {"encoder": config, "switches": settings.switches}
    return Start(network, pieces, Schedule({"": 3e-4, "encoder": rate}, *settings.limits), details)


def _pretrained(name: str) -> tuple[PreTrainedModel, Pieces]:
    logging.set_verbosity_error()  # or it lists the pretraining heads that are left out
    logging.disable_progress_bar()
    try:
        config = AutoConfig.from_pretrained(name)
        if hasattr(config, "attention_probs_dropout_prob"):
            config.attention_probs_dropout_prob = 0.0  # slow on CPUs
        encoder = AutoModel.from_pretrained(name, config=config, dtype=torch.float32)
        tokenizer = AutoTokenizer.from_pretrained(name).backend_tokenizer
        return encoder, Pieces(_spaced(Tokenizer.from_str(tokenizer.to_str())))
    except (OSError, ValueError) as error:
        cause = str(error).strip().partition("\n")[0][:160].rstrip(". ")
        raise DeadpanError(
            f"Cannot load the encoder '{name}' ({cause}). Give the hub name or folder of a text "
            "encoder such as BERT or RoBERTa."
        ) from error


def _spaced(tokenizer: Tokenizer) -> Tokenizer:
    """Words are encoded one by one, and byte-level tokenizers tell a word's start by its space.

    transformers' `add_prefix_space` would not do: ModernBERT's tokenizer, for one, ignores it.
    """
    steps = [normalizers.Prepend(" "), tokenizer.normalizer]
    tokenizer.normalizer = normalizers.Sequence([step for step in steps if step is not None])
    return tokenizer


def _require_exportable(encoder: PreTrainedModel, pieces: Pieces, name: str) -> None:
    config = encoder.config
    if not (
        config.model_type == "bert"
        and config.hidden_act == "gelu"
        and config.num_hidden_layers >= max(READS_LAYERS)
        and pieces.tokenizer.token_to_id("[PAD]") == 0
    ):
        raise DeadpanError(
            f"sd-aprr-contextual needs a BERT-type encoder (BERT, MiniLM, E5) of at least "
            f"{max(READS_LAYERS)} layers, and '{name}' is not one. sd-aprr-bert takes any encoder."
        )
