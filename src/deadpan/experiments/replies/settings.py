"""What a run of the evaluation can be told. The defaults are the paper's."""

from dataclasses import dataclass
from pathlib import Path

SENTIMENT_MODEL = "cardiffnlp/twitter-roberta-base-sentiment"
DIALOGUE_MODEL = "microsoft/DialoGPT-medium"
NLI_MODEL = "FacebookAI/roberta-large-mnli"


@dataclass(frozen=True)
class Settings:
    """`work` gets everything that holds a text: the caches, the replies and the rating sheet."""

    events: list[Path]
    work: Path
    corpus: Path | None = None
    text_column: str | None = None
    per_partition: int = 50
    candidates: int = 10
    seed: int = 0
    commonsense: str = "default"
    sentiment_model: str = SENTIMENT_MODEL
    dialogue_model: str = DIALOGUE_MODEL
    nli_model: str = NLI_MODEL
