"""The commonsense ranker: one encoder pass, then a linear map per relation over a bank."""

from torch import Tensor, nn
from transformers import PreTrainedModel

SCALE = 16.0


class AnswerBank(nn.Module):
    """Trainable answer embeddings (answers, width) and a frequency prior (answers)."""

    def __init__(self, embeddings: Tensor, prior: Tensor) -> None:
        super().__init__()
        self.weight = nn.Parameter(embeddings.clone())
        self.bias = nn.Parameter(prior.clone())


class RankerNetwork(nn.Module):
    """Scores every answer of a bank as SCALE × (map(text) · answer) + prior.

    `tasks` names the bank that each relation is answered from. Every map starts as `projection`,
    the (width, hidden) matrix that took the answers from the encoder's space to the banks'.
    `heads` holds any linear classifiers on SCALE × the embedding.
    """

    def __init__(
        self,
        encoder: PreTrainedModel,
        banks: dict[str, AnswerBank],
        tasks: dict[str, str],
        projection: Tensor,
    ) -> None:
        super().__init__()
        self.encoder = encoder
        self.tasks = tasks
        self.banks = nn.ModuleDict(banks)
        self.heads = nn.ModuleDict()
        self.maps = nn.ParameterDict({task: nn.Parameter(projection.clone()) for task in tasks})

    def embed(self, pieces: Tensor) -> Tensor:
        """Unit-length text embeddings (batch, hidden) from zero-padded ids (batch, pieces)."""
        real = pieces != 0
        states = self.encoder(pieces, attention_mask=real).last_hidden_state
        return nn.functional.normalize((states * real[..., None]).sum(1), dim=-1)

    def forward(self, embedding: Tensor, task: str) -> Tensor:
        """Logits (batch, answers) for one relation."""
        bank = self.banks[self.tasks[task]]
        logits: Tensor = SCALE * (embedding @ self.maps[task].T) @ bank.weight.T + bank.bias
        return logits
