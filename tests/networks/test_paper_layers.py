"""The paper's layers against references and sums worked out by hand."""

import pytest
import torch
from torch.nn.utils.rnn import pack_padded_sequence, pad_packed_sequence

from deadpan.networks.masked_graph import MaskedGraphLayer, adjacency
from deadpan.networks.paper.adgcn import affective_graph
from deadpan.networks.paper.attention import best_partner
from deadpan.networks.paper.bilstm import WIDTH, BiLstm
from deadpan.networks.paper.sd_aprr import CentredMaskLayer, FoldedLayer

REAL = torch.tensor([[True, True, True], [True, True, False]])


def test_the_folded_layer_is_the_masked_graph_layer():
    torch.manual_seed(0)
    plain, folded = MaskedGraphLayer(8), FoldedLayer(8)
    folded.load_state_dict(plain.state_dict())
    graph = adjacency(torch.tensor([[1, 1, 1], [0, 0, -1]]), REAL)
    inputs = torch.randn(2, 3, 8), torch.rand(2, 3, 1), graph
    torch.testing.assert_close(folded(*inputs), plain(*inputs))


def test_centred_masks_ignore_padding_and_cannot_all_shut():
    torch.manual_seed(0)
    layer, states = CentredMaskLayer(8), 5 * torch.randn(2, 3, 8)
    torch.nn.init.constant_(layer.score[-1].bias, -50)
    graph, ones = adjacency(torch.tensor([[1, 1, 1], [0, 0, -1]]), REAL), torch.ones(2, 3, 1)
    masks = layer(states, ones, graph)[1][..., 0]
    assert (masks.logit() * REAL).sum(1).tolist() == pytest.approx([0, 0], abs=1e-4)
    assert masks[0].std() > 0.005
    alone = layer(states[1:, :2], ones[1:, :2], graph[1:, :2, :2])[1]
    torch.testing.assert_close(alone.flatten(), masks[1, :2])


def test_the_bilstm_is_pytorchs_on_packed_sequences():
    torch.manual_seed(0)
    ours, theirs = BiLstm(4), torch.nn.LSTM(4, WIDTH // 2, batch_first=True, bidirectional=True)
    reverse = {f"{name}_reverse": value for name, value in ours.backwards.state_dict().items()}
    theirs.load_state_dict(ours.forwards.state_dict() | reverse)
    vectors = torch.randn(2, 3, 4)
    packed = theirs(pack_padded_sequence(vectors, [3, 2], batch_first=True))[0]
    expected = pad_packed_sequence(packed, batch_first=True)[0]
    torch.testing.assert_close(ours(vectors, REAL)[REAL], expected[REAL])


def test_the_affective_graph_links_words_of_the_lexicon_only():
    graph = affective_graph(torch.tensor([[0.9, 0.0, -0.5]]))
    assert graph.flatten().tolist() == pytest.approx([0, 0, 1.4, 0, 0, 0, 1.4, 0, 0])


def test_a_word_is_paired_with_neither_itself_nor_padding():
    pairs = torch.tensor([[9.0, 1, 5], [2, 9, 6], [3, 4, 9]]).expand(2, 3, 3)
    assert best_partner(pairs, REAL)[REAL].tolist() == [5, 6, 4, 1, 2]
