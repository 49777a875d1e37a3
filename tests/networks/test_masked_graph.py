import pytest
import torch

from deadpan.networks.masked_graph import MaskedGraphLayer, adjacency


def test_adjacency_is_symmetric_with_self_loops_and_no_padding():
    graph = adjacency(torch.tensor([[1, 1, 1, 0]]), torch.tensor([[True, True, True, False]]))
    assert graph[0].tolist() == [[1, 1, 0, 0], [1, 1, 1, 0], [0, 1, 1, 0], [0, 0, 0, 0]]


def test_equations_2_and_3_worked_on_paper():
    layer = MaskedGraphLayer(1)
    layer.load_state_dict(
        {
            "own.weight": torch.tensor([[2.0]]),
            "neighbours.weight": torch.tensor([[1.0]]),
            "gate.weight": torch.tensor([[1.0, -1.0]]),
            "gate.bias": torch.tensor([1.0]),
            "update.weight": torch.tensor([[1.0, 2.0]]),
        }
    )
    states, mask = torch.tensor([[[1.0], [4.0]]]), torch.tensor([[[1.0], [0.5]]])
    states, mask = layer(states, mask, torch.ones(1, 2, 2))
    # g = (1, 2) and s = 3, so m' = sigmoid(2g - 3 + 1) and h' = m' (h + 6).
    assert mask.flatten().tolist() == pytest.approx([0.5, 0.8808], abs=1e-4)
    assert states.flatten().tolist() == pytest.approx([3.5, 8.808], abs=1e-3)
