"""Fine-tune the roberta-base teacher: `python -m recipes.teacher`.

It reads the normalised, lower-cased text that the students read, so it cannot tell a source by
its casing, mentions or links. Noisy labels come first and trusted ones last.
"""

import random

import torch
from torch import Tensor, nn
from transformers import AutoModel, AutoTokenizer

from deadpan.text.normalise import forms_of, join_forms
from deadpan.training.loop import fit, length_batches, pad
from recipes import RUNS, start_log
from recipes.sources import training_rows

TEACHER = "FacebookAI/roberta-base"
FROZEN_LAYERS = 3
LONGEST = 64

# Rows taken from each source; None is all of them.
BROAD = {
    "ghosh": 6000, "ptacek": 3000, "sarc-politics": 4500, "figlang-twitter": 900,
    "figlang-reddit": 1800, "sign": 800, "iac-v2": 400, "isarcasmeval": None,
    "plain-goemotions": 800, "happydb": 200,
}  # fmt: skip
TRUSTED = {
    "isarcasmeval": None, "contrast": 6500, "singles": 2000, "csc": None, "ghosh": 2200,
    "ptacek": 1500, "sarc-politics": 1600, "figlang-reddit": 600, "figlang-twitter": 400,
    "plain-goemotions": 1000, "happydb": 300, "isear": 200, "plain-banking77": 250,
    "plain-clinc150": 200,
}  # fmt: skip
AUTHOR_LABELLED = ("isarcasmeval", "contrast", "singles")

Row = tuple[list[int], int, float]  # pieces, label, weight


class Teacher(nn.Module):
    """RoBERTa, a mean over the pieces, and a linear layer."""

    def __init__(self) -> None:
        super().__init__()
        self.tokenizer = AutoTokenizer.from_pretrained(TEACHER)
        self.encoder = AutoModel.from_pretrained(
            TEACHER, add_pooling_layer=False, attention_probs_dropout_prob=0.0
        )
        self.classifier = nn.Linear(self.encoder.config.hidden_size, 1)
        for module in (self.encoder.embeddings, *self.encoder.encoder.layer[:FROZEN_LAYERS]):
            module.requires_grad_(False)

    def pieces(self, text: str) -> list[int]:
        """The ids of a text's normalised form."""
        return list(self.tokenizer(join_forms(forms_of(text)))["input_ids"])

    def forward(self, rows: list[list[int]]) -> Tensor:
        """One logit per row."""
        pieces = pad(rows, self.tokenizer.pad_token_id)
        real = pieces != self.tokenizer.pad_token_id
        states = self.encoder(pieces, attention_mask=real).last_hidden_state
        logits: Tensor = self.classifier((states * real[..., None]).sum(1) / real.sum(1)[:, None])
        return logits[:, 0]

    def loss(self, batch: list[Row]) -> Tensor:
        """Weighted cross-entropy against slightly smoothed labels."""
        pieces, labels, weights = zip(*batch, strict=True)
        return nn.functional.binary_cross_entropy_with_logits(
            self(list(pieces)), 0.02 + 0.96 * torch.tensor(labels), torch.tensor(weights)
        )


def train_stage(teacher: Teacher, stage: str) -> None:
    """One pass over a stage's rows. The two stages draw from opposite ends of each source."""
    broad = stage == "broad"
    rows: list[Row] = []
    for name, count in (BROAD if broad else TRUSTED).items():
        weight = 1.0 if name in AUTHOR_LABELLED else 0.7
        encoded = (
            (teacher.pieces(text), label, weight)
            for text, label in training_rows(name)[:: 1 if broad else -1][:count]
        )
        rows += [row for row in encoded if len(row[0]) <= LONGEST + 16 * (weight == 1)]
    start_log().info("%s: %d rows, %d tokens", stage, len(rows), sum(len(r[0]) for r in rows))
    batches = length_batches(rows, lambda row: len(row[0]), 24, random.Random(0))
    rates = {"": 4e-5 if broad else 3e-5, "classifier": 5e-4}
    checkpoint = RUNS / f"teacher-{stage}.pt"
    fit(teacher, batches, teacher.loss, rates, checkpoint, final_rate=0.6 if broad else 0.0)


if __name__ == "__main__":
    import sys

    torch.manual_seed(0)
    network = Teacher()
    for name in sys.argv[1:] or ("broad", "trusted"):
        train_stage(network, name)
