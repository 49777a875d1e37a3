"""Tiny networks through the loop and the exporter."""

import random
from functools import partial

import pytest
import torch
from tokenizers import Tokenizer
from torch.nn.functional import binary_cross_entropy_with_logits
from transformers import BertConfig, BertModel, RobertaConfig, RobertaModel

from deadpan import Detector
from deadpan.commonsense.ranker import Ranker
from deadpan.detection.augment import Augmentation
from deadpan.detection.tone import SENTIMENTS
from deadpan.models.folder import BUNDLED, ModelFolder
from deadpan.networks.batch import Sample, collate
from deadpan.networks.contextual import ContextualSdAprr, PlainEncoder
from deadpan.networks.tone import ClauseGraph, ToneNetwork
from deadpan.text.dependencies import attach
from deadpan.text.pieces import Pieces
from deadpan.training.export import export_detector
from deadpan.training.four_bits import round_and_freeze
from deadpan.training.loop import fit, length_batches
from deadpan.training.restore import restore

PIECES = Pieces(Tokenizer.from_file(str(BUNDLED / "fast" / "tokenizer.json")))
TEXTS = {
    f"{opener} the {thing} is late": label
    for opener, label in (("oh wonderful", 1), ("sadly", 0))
    for thing in ("bus", "train", "unpronounceable parcel", "doctor")
}
TYPICAL = [text.split() for text in TEXTS]
SIZES = {"hidden_size": 32, "num_hidden_layers": 3, "num_attention_heads": 2}


def sample(text, augmentation=None):
    heads = [0, *range(len(text.split()) - 1)]
    clause = (augmentation or Augmentation()).nodes(PIECES)
    return Sample(*PIECES.encode(text.split()), heads, (), *clause)


BATCHES = length_batches([*TEXTS] * 30, len, 4, random.Random(0))


def tiny(architecture):
    torch.manual_seed(0)
    config = BertConfig(**SIZES, intermediate_size=32)
    return architecture(BertModel(config, add_pooling_layer=False))


def tiny_roberta():
    """Untrained, with a graph, and with its embeddings in four bits."""
    torch.manual_seed(0)
    config = RobertaConfig(**SIZES, intermediate_size=32, initializer_range=0.2)
    encoder = RobertaModel(config, add_pooling_layer=False)
    round_and_freeze(encoder.get_input_embeddings())
    return ToneNetwork(encoder, ClauseGraph(32, 16)).eval()


def detector_loss(network, texts):
    labels = torch.tensor([float(TEXTS[text]) for text in texts])
    result = network(collate(list(map(sample, texts)))._replace(labels=labels))
    return binary_cross_entropy_with_logits(result.logit, labels) + result.side_loss


def train(network, checkpoint, loss=detector_loss):
    fit(network, BATCHES, partial(loss, network), {"": 2e-3}, checkpoint)
    return network


def run(network, texts, augmentation=None):
    with torch.no_grad():
        return network(collate([sample(text, augmentation) for text in texts]))


@pytest.mark.parametrize(
    "architecture", [PlainEncoder, ToneNetwork, partial(ContextualSdAprr, width=16)]
)
def test_learns_a_tiny_set_and_exports_what_it_learnt(architecture, tmp_path):
    network = train(tiny(architecture), tmp_path / "checkpoint.pt")
    export_detector(network, PIECES, TYPICAL, tmp_path / "model", {})
    padded, arcs, same_graphs = run(network, TEXTS), [], 0
    if padded.masks is not None:
        network.arcs.register_forward_hook(lambda *call: arcs.append(call[-1][0]))
    for index, verdict in enumerate(Detector.load(tmp_path / "model").detect_many([*TEXTS])):
        alone = run(network, [verdict.text])
        assert verdict.sarcastic == TEXTS[verdict.text]
        assert float(padded.logit[index]) == pytest.approx(float(alone.logit), abs=1e-4)
        assert verdict.probability == pytest.approx(float(alone.logit.sigmoid()), abs=0.01)
        if arcs:
            heads = {word: head for head, word in verdict.graph}
            for word, scores in enumerate(arcs[-1]):  # int8 may break a near tie otherwise
                assert scores[heads.get(word, word)] > scores.max() - 0.05
            if all(heads.get(word, word) == h for word, h in enumerate(arcs[-1].argmax(-1))):
                masks = [word.mask for word in verdict.evidence]
                assert masks == pytest.approx(alone.masks[0].tolist(), abs=0.05)
                same_graphs += 1
    assert same_graphs >= len(TEXTS) / 2 or not arcs


def test_a_tone_network_with_a_clause_is_exported_as_it_computes(tmp_path):
    network = tiny_roberta()
    network.graph.arcs.distance.data *= 30  # or int8 would break its near ties otherwise
    network.graph.classifier.weight.data *= 4
    entry = {"path": str(Ranker().folder.path)}
    export_detector(network, PIECES, [], tmp_path, {"commonsense": entry})
    for verdict in Detector.load(tmp_path).detect_many([*TEXTS], threshold=0):
        clause = Augmentation(verdict.effect, verdict.reaction)
        alone = run(network, [verdict.text], clause)
        assert verdict.probability == pytest.approx(float(alone.logit.sigmoid()), abs=0.03)
        masks = [word.mask for word in verdict.evidence]
        assert masks == pytest.approx(alone.masks[0].tolist(), abs=0.05)
        assert alone.sentiment[0, SENTIMENTS.index(verdict.sentiment)] > alone.sentiment.max() - 0.1
        padded = run(network, [verdict.text, "a far longer text that pads the first one"], clause)
        assert float(padded.logit[0]) == pytest.approx(float(alone.logit), abs=1e-4)


def test_a_roberta_in_four_bits_is_restored(tmp_path):
    network = tiny_roberta()
    network.graph.arcs.distance.data *= 30
    export_detector(network, PIECES, [], tmp_path, {})
    restored = restore(ModelFolder.open(tmp_path, "detector", {}))
    tables = (each.encoder.get_input_embeddings().weight for each in (network, restored))
    assert torch.equal(*tables)
    before, after = (run(each, TEXTS).logit.tolist() for each in (network, restored))
    assert after == pytest.approx(before, abs=0.1)


def test_a_network_with_nothing_to_quantise_is_exported(tmp_path):
    config = BertConfig(hidden_size=8, num_hidden_layers=0, num_attention_heads=1)
    network = PlainEncoder(BertModel(config, add_pooling_layer=False)).eval()
    export_detector(network, PIECES, TYPICAL, tmp_path, {})
    found = [verdict.probability for verdict in Detector.load(tmp_path).detect_many(TEXTS.keys())]
    assert found == pytest.approx(run(network, TEXTS).logit.sigmoid().tolist(), abs=0.01)


def test_arcs_do_not_train_the_encoder():
    network = tiny(ContextualSdAprr)
    batch = collate([sample("the bus is late")])._replace(labels=torch.ones(1))
    network(batch).side_loss.backward()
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
    assert torch.equal(run(resumed, TEXTS).logit, run(unbroken, TEXTS).logit)


def test_an_added_clause_hangs_from_the_last_root():
    assert attach([1, 1, 2], [1, 1]) == [1, 1, 2, 4, 2]
