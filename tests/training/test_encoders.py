"""Pretrained encoders: how their words are cut, and the precision that they work in."""

import pytest
import torch
from tokenizers import ByteLevelBPETokenizer, Tokenizer
from tokenizers.processors import TemplateProcessing
from transformers import AutoModel, PreTrainedTokenizerFast, RobertaConfig, RobertaModel

from deadpan.networks.paper.sd_aprr_bert import piece_states
from deadpan.text.pieces import Pieces
from deadpan.training.remedies import AS_PUBLISHED
from deadpan.training.settings import Settings
from deadpan.training.starting import start

SENTENCE = "oh i love waiting"


def test_a_byte_level_encoder_reads_words_as_it_did_in_running_text(tmp_path):
    learnt = ByteLevelBPETokenizer()
    learnt.train_from_iterator([SENTENCE] * 3, special_tokens=["<s>", "<pad>", "</s>"])
    learnt.post_processor = TemplateProcessing(
        "<s> $A </s>", special_tokens=[("<s>", 0), ("</s>", 2)]
    )
    own = Tokenizer.from_str(learnt.to_str())
    PreTrainedTokenizerFast(tokenizer_object=own).save_pretrained(tmp_path)
    config = RobertaConfig(
        vocab_size=own.get_vocab_size(), hidden_size=8, num_hidden_layers=0, num_attention_heads=1
    )
    RobertaModel(config).save_pretrained(tmp_path)

    pieces = start(Settings("sd-aprr-bert", encoder=str(tmp_path)), AS_PUBLISHED, [], 1).pieces
    saved = Pieces(Tokenizer.from_str(pieces.tokenizer.to_str()))
    expected = (own.encode(" i love waiting").ids, [-1, 0, 1, 2, -1])
    assert pieces.encode(SENTENCE.split()[1:]) == saved.encode(SENTENCE.split()[1:]) == expected


@pytest.mark.parametrize("training", [False, True])
@pytest.mark.parametrize("native", [False, True])
def test_bfloat16_is_only_for_training_on_a_processor_that_has_it(
    encoder, monkeypatch, training, native
):
    monkeypatch.setattr(torch.cpu, "get_capabilities", lambda: {"avx512_bf16": native})
    network, seen = AutoModel.from_pretrained(encoder).train(training), []
    layer = network.get_submodule("encoder.layer.0.intermediate")
    layer.register_forward_hook(lambda module, given, made: seen.append(made.dtype))
    assert piece_states(network, torch.tensor([[2, 5, 3, -1]])).dtype == torch.float32
    assert seen == [torch.bfloat16 if training and native else torch.float32]
