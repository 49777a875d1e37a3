"""The pipelines that Deadpan is timed against. Each loader returns a function of the texts.

Only the shapes matter for speed, so the classifier heads and BART are left untrained.
"""

from collections.abc import Callable

import numpy as np
import spacy
import torch
import transformers
from onnx import TensorProto

from deadpan.models.runner import open_session
from deadpan.text.batches import map_texts
from deadpan.text.spacy_models import spacy_model
from deadpan.training.onnx_graph import Graph

ROBERTA = "FacebookAI/roberta-base"
ANSWER_TOKENS = 6
"""Tokens that BART generates per relation, about the length of a COMET answer with its ends."""

Scorer = Callable[[list[str]], object]


def roberta_pipeline() -> Scorer:
    """A transformers pipeline, in length-sorted batches of 32."""
    pipeline = transformers.pipeline("text-classification", ROBERTA, device="cpu")
    return lambda texts: pipeline(sorted(texts, key=len), batch_size=32)


def roberta_int8() -> Scorer:
    """The same encoder with Deadpan's export: fused int8, one text a call, one call per core."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(ROBERTA)
    model = transformers.AutoModelForSequenceClassification.from_pretrained(ROBERTA)
    g = Graph(model)
    first = g.op("Gather", g.encoder("pieces", "roberta", model.config)[-1], g.constant(0), axis=1)
    logits = g.linear(g.op("Tanh", g.linear(first, "classifier.dense")), "classifier.out_proj")
    sample = {"pieces": np.array(tokenizer(["Love waiting an hour for a pizza."])["input_ids"])}
    session = open_session(
        g.serialise(["pieces"], {"logits": (logits, TensorProto.FLOAT)}, [sample])
    )

    def run(pieces: object) -> object:
        return session.run(None, {"pieces": np.array([pieces])})

    return lambda texts: list(map_texts(run, tokenizer(texts)["input_ids"], None))


def paper_pipeline() -> Scorer:
    """BART-large with 5 beams for two relations, spaCy's parser, and the Bi-LSTM encoder."""
    tokenizer = transformers.AutoTokenizer.from_pretrained(ROBERTA)  # BART's vocabulary
    bart = transformers.BartForConditionalGeneration(transformers.BartConfig()).eval()
    parser = spacy.load(spacy_model("en_core_web_sm", "3.8.0"), exclude=["ner", "lemmatizer"])
    encoder = torch.nn.LSTM(300, 300, bidirectional=True)
    length = {"min_new_tokens": ANSWER_TOKENS, "max_new_tokens": ANSWER_TOKENS}

    @torch.inference_mode()
    def run(texts: list[str]) -> None:
        texts = sorted(texts, key=len)
        for start in range(0, len(texts), 16):
            batch = texts[start : start + 16]
            prompts = [f"{text} {name} [GEN]" for text in batch for name in ("xEffect", "xReact")]
            bart.generate(
                **tokenizer(prompts, padding=True, return_tensors="pt"), num_beams=5, **length
            )
            parsed = parser.pipe(f"{text} then may be late and I feel sad" for text in batch)
            encoder(torch.zeros(max(map(len, parsed)), len(batch), 300))

    return run
