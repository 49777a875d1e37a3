"""SD-APRR with a pretrained encoder in place of the Bi-LSTM and the graph: the paper's Table 6."""

import torch
from torch import Tensor, nn
from transformers import PreTrainedModel

from deadpan.networks.batch import Batch, Result, mean_readout
from deadpan.networks.encoder import word_pooling


def piece_states(encoder: PreTrainedModel, pieces: Tensor) -> Tensor:
    """The last states (batch, pieces, width) of any encoder, for ids padded with -1.

    Training multiplies in bfloat16 on a processor built for it. Prediction never does.
    """
    halved = encoder.training and torch.cpu.get_capabilities().get("avx512_bf16", False)
    with torch.autocast("cpu", torch.bfloat16, enabled=halved):
        states: Tensor = encoder(pieces.clamp(min=0), attention_mask=pieces >= 0).last_hidden_state
    return states.float()


class SdAprrBert(nn.Module):
    """The encoder reads the augmented text; the mean and the classifier stay as they were."""

    def __init__(self, encoder: PreTrainedModel) -> None:
        super().__init__()
        self.encoder = encoder
        self.classifier = nn.Linear(encoder.config.hidden_size, 1)

    def forward(self, batch: Batch) -> Result:
        """One logit per passage, and each word's share of it."""
        pooling = word_pooling(batch.owners)
        scores = self.classifier(pooling @ piece_states(self.encoder, batch.pieces))
        return mean_readout(scores, pooling.sum(-1) > 0)
