"""Tiny networks through the loop and the exporter."""

import random
from functools import partial

import pytest
import torch
from tokenizers import Tokenizer
from transformers import BertConfig, BertModel

from deadpan import Detector
from deadpan.models.folder import BUNDLED
from deadpan.networks.contextual import ContextualSdAprr, PlainEncoder
from deadpan.text.dependencies import attach
from deadpan.text.pieces import Pieces
from deadpan.training.export import export_detector
from deadpan.training.loop import fit, length_batches, pad
from deadpan.training.objective import Row, detector_loss

PIECES = Pieces(Tokenizer.from_file(str(BUNDLED / "fast" / "tokenizer.json")))
TEXTS = {
    f"{opener} the {thing} is late": label
    for opener, label in (("oh wonderful", 1), ("sadly", 0))
    for thing in ("bus", "train", "unpronounceable parcel", "doctor")
}
ROWS = [
    Row(*PIECES.encode(text.split()), float(label), heads=[0, *range(len(text.split()) - 1)])
    for text, label in TEXTS.items()
]
BATCHES = length_batches(ROWS * 30, lambda row: len(row.pieces), 4, random.Random(0))


def tiny(architecture):
    torch.manual_seed(0)
    config = BertConfig(
        hidden_size=32, num_hidden_layers=3, num_attention_heads=2, intermediate_size=32
    )
    return architecture(BertModel(config, add_pooling_layer=False))


def train(network, checkpoint, loss=detector_loss):
    fit(network, BATCHES, partial(loss, network), {"": 2e-3}, checkpoint)
    return network


def run(network, rows):
    with torch.no_grad():
        return network(pad([r.pieces for r in rows], 0), pad([r.owners for r in rows], -1))


@pytest.mark.parametrize("architecture", [PlainEncoder, partial(ContextualSdAprr, width=16)])
def test_learns_a_tiny_set_and_exports_what_it_learnt(architecture, tmp_path):
    network = train(tiny(architecture), tmp_path / "checkpoint.pt")
    export_detector(network, PIECES, [text.split() for text in TEXTS], tmp_path / "model", {})
    padded = run(network, ROWS)
    verdicts = Detector.load(tmp_path / "model").detect_many(TEXTS.keys())
    same_graphs = 0
    for index, verdict in enumerate(verdicts):
        alone = run(network, ROWS[index : index + 1])
        assert verdict.sarcastic == TEXTS[verdict.text]
        assert float(padded.logit[index]) == pytest.approx(float(alone.logit), abs=1e-4)
        assert verdict.probability == pytest.approx(float(alone.logit.sigmoid()), abs=0.01)
        if alone.arcs is not None:
            heads = {word: head for head, word in verdict.graph}
            for word, scores in enumerate(alone.arcs[0]):  # int8 may break a near tie otherwise
                assert scores[heads.get(word, word)] > scores.max() - 0.05
            if all(heads.get(word, word) == h for word, h in enumerate(alone.arcs[0].argmax(-1))):
                masks = [word.mask for word in verdict.evidence]
                assert masks == pytest.approx(alone.masks[0].tolist(), abs=0.05)
                same_graphs += 1
    assert same_graphs >= len(ROWS) / 2 or padded.arcs is None


def test_a_network_with_nothing_to_quantise_is_exported(tmp_path):
    config = BertConfig(hidden_size=8, num_hidden_layers=0, num_attention_heads=1)
    network = PlainEncoder(BertModel(config, add_pooling_layer=False)).eval()
    export_detector(network, PIECES, [text.split() for text in TEXTS], tmp_path, {})
    found = [verdict.probability for verdict in Detector.load(tmp_path).detect_many(TEXTS.keys())]
    assert found == pytest.approx(run(network, ROWS).logit.sigmoid().flatten().tolist(), abs=0.01)


def test_arcs_do_not_train_the_encoder():
    network = tiny(ContextualSdAprr)
    network(pad([ROWS[0].pieces], 0), pad([ROWS[0].owners], -1)).arcs.sum().backward()
    assert all(parameter.grad is None for parameter in network.encoder.parameters())
    assert network.arcs.narrow.weight.grad.any()


def test_a_resumed_run_ends_where_an_unbroken_one_does(tmp_path, monkeypatch):
    unbroken = train(tiny(PlainEncoder), tmp_path / "unbroken.pt")
    steps = iter(range(3))

    def interrupted(network, batch):
        next(steps)
        return detector_loss(network, batch)

    with monkeypatch.context() as patch, pytest.raises(StopIteration):
        patch.setattr("deadpan.training.loop._CHECKPOINT_SECONDS", 0)
        train(tiny(PlainEncoder), tmp_path / "broken.pt", interrupted)
    resumed = train(tiny(PlainEncoder), tmp_path / "broken.pt")
    assert torch.equal(run(resumed, ROWS).logit, run(unbroken, ROWS).logit)


def test_an_added_clause_hangs_from_the_last_root():
    assert attach([1, 1, 2], [1, 1]) == [1, 1, 2, 4, 2]
