"""COMET's code, run on a tiny BART that learns a few answers here."""

import json
import os
import re
import shutil

import pytest
import torch
from huggingface_hub import hf_hub_download
from hypothesis import given, settings
from hypothesis import strategies as st
from tokenizers import ByteLevelBPETokenizer
from transformers import AutoTokenizer, BartConfig, BartForConditionalGeneration
from typer.testing import CliRunner

from deadpan import Commonsense, DeadpanError, Responder
from deadpan.cli import app
from deadpan.commonsense.comet import LONGEST_PROMPT, Comet, usable
from deadpan.commonsense.loading import load_commonsense
from deadpan.commonsense.relations import RELATIONS
from deadpan.text.normalise import forms_of

TRAIN, CAKE = "I missed my train", "PersonX bakes a cake"
LESSONS = [
    (f"{TRAIN} xNeed [GEN]", " to wake up late"),
    (f"{TRAIN} xAttr [GEN]", " careless"),
    (f"{TRAIN} xReact [GEN]", " upset."),
    *[(f"{TRAIN} xEffect [GEN]", " none")] * 5,
    (f"{TRAIN} xEffect [GEN]", " PersonX loses his job"),
    (f"{CAKE} xNeed [GEN]", " to buy flour"),
    (f"{CAKE} xAttr [GEN]", " skilled"),
    (f"{CAKE} xReact [GEN]", " proud"),
    (f"{CAKE} xEffect [GEN]", " gets thanked"),
    (f"{TRAIN} xReact", " sad"),
]


@pytest.fixture(scope="module")
def checkpoint(tmp_path_factory):
    """Laid out as in 2020: no tokenizer.json or safetensors, and a summariser's settings."""
    folder = tmp_path_factory.mktemp("comet")
    pieces = ByteLevelBPETokenizer()
    pieces.train_from_iterator(
        [text for lesson in LESSONS for text in lesson],
        min_frequency=1,
        special_tokens=["<s>", "<pad>", "</s>", "<unk>", "<mask>"],
        show_progress=False,
    )
    pieces.save_model(str(folder))
    added = {name: pieces.get_vocab_size() + i for i, name in enumerate(RELATIONS)}
    (folder / "added_tokens.json").write_text(json.dumps(added))
    sizes = {"layers": 1, "attention_heads": 2, "ffn_dim": 64}
    config = BartConfig(
        vocab_size=pieces.get_vocab_size() + len(added),
        d_model=32,
        dropout=0.0,
        init_std=0.1,
        max_position_embeddings=64,
        **{f"{side}_{key}": n for side in ("encoder", "decoder") for key, n in sizes.items()},
    )
    summariser = {"min_length": 12, "max_length": 62, "num_beams": 4, "no_repeat_ngram_size": 3}
    (folder / "config.json").write_text(json.dumps(config.to_dict() | summariser))

    tokenizer = AutoTokenizer.from_pretrained(folder)
    assert tokenizer.convert_tokens_to_ids("xNeed") == added["xNeed"]
    # As transformers 3.0.2 read them: a space first, and none around a relation.
    as_trained = [re.sub(r" (x[A-Z]\w+) ?", r"\1", f" {prompt}") for prompt, _ in LESSONS]
    prompts = tokenizer(as_trained, padding=True, return_tensors="pt")
    answers = tokenizer([answer for _, answer in LESSONS], padding=True, return_tensors="pt")
    labels = answers.input_ids.masked_fill(answers.attention_mask == 0, -100)
    torch.manual_seed(0)
    network = BartForConditionalGeneration(config)
    optimiser = torch.optim.Adam(network.parameters(), 5e-3)
    for _ in range(200):
        optimiser.zero_grad()
        network(**prompts, labels=labels).loss.backward()
        optimiser.step()
    torch.save(network.state_dict(), folder / "pytorch_model.bin")
    return folder


@pytest.fixture(autouse=True)
def cache(tmp_path, monkeypatch):
    monkeypatch.setenv("DEADPAN_CACHE", str(tmp_path / "cache"))
    return tmp_path / "cache"


@pytest.fixture
def batches(monkeypatch):
    """The size of each batch that reaches the network."""
    sizes, generate = [], Comet._generate
    monkeypatch.setattr(Comet, "_generate", lambda m, p: sizes.append(len(p)) or generate(m, p))
    return sizes


def best(inferences):
    return [getattr(inferences, relation)[0] for relation in RELATIONS]


def test_answers_come_in_the_banks_form_and_none_is_passed_over(checkpoint):
    model = load_commonsense(checkpoint)
    prompt = f"{TRAIN} xEffect [GEN]"
    assert model._generate([prompt])[0][0][0].strip() == "none"
    commonsense = Commonsense.load(checkpoint)
    assert best(commonsense.infer(TRAIN)) == ["wake up late", "careless", "upset", "lose their job"]
    assert best(commonsense.infer(CAKE)) == ["buy flour", "skilled", "proud", "get thanked"]


@pytest.fixture
def real_vocabulary(tmp_path):
    """BART's own pieces and COMET's added relations, under an untrained network."""
    folder = tmp_path / "real"
    folder.mkdir()
    try:
        for name in ("vocab.json", "merges.txt"):
            shutil.copyfile(hf_hub_download("facebook/bart-large-cnn", name), folder / name)
    except OSError:
        if os.environ.get("CI"):
            raise
        pytest.skip("BART's vocabulary comes from the model hub")
    added = {name: 50265 + index for index, name in enumerate(RELATIONS)}
    (folder / "added_tokens.json").write_text(json.dumps(added))
    sizes = {"layers": 1, "attention_heads": 1, "ffn_dim": 4}
    sizes = {f"{side}_{key}": n for side in ("encoder", "decoder") for key, n in sizes.items()}
    BartForConditionalGeneration(BartConfig(vocab_size=50269, d_model=4, **sizes)).save_pretrained(
        folder
    )
    return folder


def test_the_network_gets_the_ids_that_comet_was_trained_on(real_vocabulary, monkeypatch):
    """The expected ids are those of transformers 3.0.2's BartTokenizer, as COMET called it."""
    model, sent = load_commonsense(real_vocabulary), []
    generate = model._network.generate
    monkeypatch.setattr(
        model._network, "generate", lambda ids, **more: sent.extend(ids) or generate(ids, **more)
    )
    model.answers(forms_of("PersonX misses the train"), ["xNeed"], 1)
    assert [ids.tolist() for ids in sent] == [
        [0, 18404, 1000, 16857, 5, 2341, 50265, 10975, 30965, 742, 2]
    ]
    pieces = model._tokenizer.convert_ids_to_tokens(sent[0])
    assert " ".join(pieces) == "<s> ĠPerson X Ġmisses Ġthe Ġtrain xNeed [ GEN ] </s>"

    aaai = load_commonsense(f"aaai:{real_vocabulary}")
    [prompt] = aaai.prompts(forms_of("the train " * 40), ["xNeed"]).values()
    assert aaai.token_ids(prompt) == [0, *([5, 2341] * 23)[:45], 50265, 2]


def test_beams_that_differ_only_in_form_count_once():
    beams = [(" none", 0.9), (" to cry.", 0.5), ("", 0.4), (" cries", 0.3), (" to run", 0.2)]
    assert usable(beams, "xEffect") == [("cry", 0.5), ("run", 0.2)]
    assert usable([(" none.", 1.0)], "xNeed") == []


def test_the_aaai_prompt_has_no_gen_and_its_own_cache(checkpoint):
    demo, aaai = load_commonsense(checkpoint), load_commonsense(f"aaai:{checkpoint}")
    forms = forms_of("PersonX gives PersonY's dog ___")
    assert aaai.prompts(forms, ["xNeed"]) == {"xNeed": "PersonX gives PersonY's dog ___ xNeed"}
    felt = [m.answers(forms_of(TRAIN), ["xReact"], 1)["xReact"][0][0] for m in (demo, aaai)]
    assert felt == ["upset", "sad"]
    assert demo.fingerprint != aaai.fingerprint


def test_a_text_is_cut_and_its_relation_is_not(checkpoint):
    model = load_commonsense(checkpoint)

    @settings(derandomize=True, max_examples=40, deadline=None)
    @given(st.text(max_size=30), st.integers(1, 20))
    def check(text, times):
        for relation, prompt in model.prompts(forms_of(text * times), RELATIONS).items():
            assert prompt.endswith(f" {relation} [GEN]")
            assert len(model.token_ids(prompt)) <= LONGEST_PROMPT

    check()
    short, long = Commonsense.load(checkpoint).infer_many([TRAIN, f"{TRAIN} " * 15])
    assert (short.warnings, long.warnings) == ((), ("truncated",))


def test_batches_keep_the_order_and_the_answers(checkpoint, cache, batches):
    texts = ["", CAKE, TRAIN, None, "@bob", CAKE]  # the first batch is one text, the next two
    together = list(Commonsense.load(checkpoint).infer_many(iter(texts), top=1, workers=1))
    assert batches == [8]
    shutil.rmtree(cache)
    assert together == [Commonsense.load(checkpoint).infer(text, top=1) for text in texts]


def test_the_cache_follows_the_weights_and_holds_no_text(checkpoint, cache, batches, tmp_path):
    first = Commonsense.load(checkpoint).infer(TRAIN)
    moved = shutil.copytree(checkpoint, tmp_path / "moved")
    assert Commonsense.load(moved).infer(TRAIN) == first
    assert batches == [4]
    assert not any(TRAIN.encode() in file.read_bytes() for file in cache.glob("*/*"))

    weights = torch.load(moved / "pytorch_model.bin")
    weights["final_logits_bias"] += 1
    torch.save(weights, moved / "pytorch_model.bin")
    Commonsense.load(moved).infer(TRAIN)
    assert batches == [4, 4]


def test_todays_file_formats_give_the_same_answers(checkpoint, tmp_path):
    old = load_commonsense(checkpoint)
    old._network.save_pretrained(tmp_path / "new")
    old._tokenizer.save_pretrained(tmp_path / "new")
    assert Commonsense.load(tmp_path / "new").infer(CAKE, top=1).xNeed == ("buy flour",)


def test_a_damaged_checkpoint_is_named(checkpoint, tmp_path):
    copy = shutil.copytree(checkpoint, tmp_path / "copy")
    (copy / "pytorch_model.bin").write_bytes(b"cut short")
    with pytest.raises(DeadpanError, match="Cannot load"):
        load_commonsense(copy)
    (copy / "vocab.json").unlink()
    with pytest.raises(DeadpanError, match=r"no tokenizer\.json or vocab\.json"):
        load_commonsense(copy)


def test_infer_takes_it_on_the_command_line(checkpoint):
    result = CliRunner().invoke(app, ["infer", CAKE, "--commonsense", str(checkpoint), "--json"])
    assert json.loads(result.stdout)["xReact"][0] == "proud"


def test_replies_use_it_and_tact_does_not(checkpoint, batches):
    responder = Responder.load(commonsense=checkpoint)
    assert responder.reply("My mother died last night").declined == "sensitive"
    assert batches == []
    replies = responder.reply(TRAIN, style="paper", relation="xAttr", tact=False).replies
    assert [reply.inference for reply in replies] == ["careless"]
