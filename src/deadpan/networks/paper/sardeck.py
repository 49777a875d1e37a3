"""SarDeCK (Li et al., 2021): a text and commonsense phrases, encoded apart and then fused."""

import copy

import torch
from torch import nn
from transformers import PreTrainedModel

from deadpan.networks.batch import Batch, Result, mean
from deadpan.networks.paper.sd_aprr_bert import piece_states

KNOWLEDGE_PIECES = 20


class Sardeck(nn.Module):
    """A gate shares each piece between its own state and the knowledge it attends to."""

    def __init__(self, encoder: PreTrainedModel) -> None:
        super().__init__()
        width = encoder.config.hidden_size
        self.encoder = encoder
        self.encoder_of_knowledge = copy.deepcopy(encoder)
        self.gate = nn.Linear(2 * width, 1)
        self.merge = nn.Sequential(nn.Linear(width, width), nn.Dropout(0.1))
        self.widen = nn.Sequential(
            nn.Linear(width, 4 * width), nn.GELU(), nn.Linear(4 * width, width), nn.Dropout(0.1)
        )
        self.first_norm, self.second_norm = nn.LayerNorm(width), nn.LayerNorm(width)
        self.classifier = nn.Linear(width, 1)

    def forward(self, batch: Batch) -> Result:
        """One logit per passage."""
        phrases = batch.knowledge[:, :KNOWLEDGE_PIECES]
        text, real = piece_states(self.encoder, batch.pieces), batch.pieces[..., None] >= 0
        knowledge, known = piece_states(self.encoder_of_knowledge, phrases), phrases >= 0
        scores = (text @ knowledge.mT).masked_fill(~known[:, None], -torch.inf)
        attended = scores.softmax(-1) @ knowledge
        summary = mean(knowledge, known)[:, None].expand_as(text)
        gate = self.gate(torch.cat([text, summary], -1)).sigmoid()
        own, borrowed = (gate * text * real).sum(1), ((1 - gate) * attended * real).sum(1)
        fused = self.first_norm(own + self.merge(borrowed))
        return Result(self.classifier(self.second_norm(fused + self.widen(fused)))[:, 0])
