"""A tiny labelled set, and tiny stand-ins for everything that training would download."""

import numpy as np
import pytest
import spacy
import torch
from tokenizers import Tokenizer, models, pre_tokenizers, processors
from transformers import BertConfig, BertModel, PreTrainedTokenizerFast

from deadpan.evaluation.datasets import Example, Splits
from deadpan.text import dependencies
from deadpan.training import vectors

_THINGS = ("bus", "train", "doctor", "parcel", "night boat", "very last tram", "post", "taxi")
ROWS = [
    Example(f"{opener} the {thing} is {state}", label)
    for state in ("late", "gone")
    for thing in _THINGS
    for opener, label in (("oh wonderful", 1), ("how sad", 0))
]
DATA = Splits(ROWS[:24], ROWS[24:], [])
WORDS = sorted({word for row in ROWS for word in row.text.split()} | {"then", "may", "feel"})


@spacy.Language.component("chain")
def _chain(document):
    for token in document[1:]:
        token.head, token.dep_ = token.nbor(-1), "dep"
    return document


@pytest.fixture(scope="module", autouse=True)
def offline(tmp_path_factory):
    """A parser that hangs each word from the one before, a two-word lexicon and an empty cache."""
    parser = spacy.blank("en")
    parser.add_pipe("chain")
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("DEADPAN_CACHE", str(tmp_path_factory.mktemp("cache")))
        patch.setattr(dependencies, "_parser", lambda: parser)
        patch.setitem(vectors.LEXICONS, "senticnet", lambda: {"wonderful": 0.9, "late": -0.5})
        yield


@pytest.fixture(scope="module")
def glove(tmp_path_factory):
    path = tmp_path_factory.mktemp("vectors") / "tiny-glove.txt"
    table = 2 * np.random.default_rng(0).normal(size=(len(WORDS), 24)).round(3)
    lines = (" ".join(map(str, [word, *row])) for word, row in zip(WORDS, table, strict=True))
    path.write_text("\n".join(lines))
    return path


@pytest.fixture(scope="module")
def encoder(tmp_path_factory):
    """An untrained BERT. Its dropout is on, so that repeatability means something."""
    path = tmp_path_factory.mktemp("encoder") / "tiny-bert"
    names = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", *WORDS]
    tokenizer = Tokenizer(models.WordLevel({name: i for i, name in enumerate(names)}, "[UNK]"))
    tokenizer.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer.post_processor = processors.BertProcessing(("[SEP]", 3), ("[CLS]", 2))
    PreTrainedTokenizerFast(tokenizer_object=tokenizer).save_pretrained(path)
    torch.manual_seed(0)
    sizes = {"hidden_size": 32, "intermediate_size": 32, "num_attention_heads": 2}
    config = BertConfig(vocab_size=len(names), num_hidden_layers=4, **sizes)
    BertModel(config).save_pretrained(path)
    return str(path)
