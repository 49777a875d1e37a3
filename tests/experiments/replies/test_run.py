"""The whole command, with tiny models in place of the hub's."""

import json

import pytest
from tokenizers import Tokenizer, models, pre_tokenizers
from typer.testing import CliRunner

from deadpan import DeadpanError
from deadpan.cli import app
from deadpan.experiments.replies.hub import Dialogue, Entailment, Sentiment

torch = pytest.importorskip("torch")
transformers = pytest.importorskip("transformers")

WORDS = ["<end>", "<unknown>", "I", "lost", "found", "my", "keys", "is", "not", "happy"]
WORDS += ["today", "again"]


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    root = tmp_path_factory.mktemp("models")
    words = Tokenizer(models.WordLevel({word: i for i, word in enumerate(WORDS)}, "<unknown>"))
    words.pre_tokenizer = pre_tokenizers.Whitespace()
    tokenizer = transformers.PreTrainedTokenizerFast(
        tokenizer_object=words, eos_token="<end>", pad_token="<end>"
    )

    def save(name, kind, labels=("a", "b")):
        torch.manual_seed(0)
        config = transformers.GPT2Config(
            vocab_size=len(WORDS), n_embd=8, n_layer=1, n_head=1, initializer_range=1.0,
            bos_token_id=0, eos_token_id=0, pad_token_id=0, id2label=dict(enumerate(labels)),
        )  # fmt: skip
        model = kind(config).requires_grad_(False)
        if name == "sentiment":  # it reads the last word alone: "today" and "again" are opposites
            for weight in [*model.transformer.h.parameters(), model.transformer.wpe.weight]:
                weight.zero_()
            model.transformer.wte.weight[-1] = -model.transformer.wte.weight[-2]
        model.save_pretrained(root / name)
        tokenizer.save_pretrained(root / name)

    classifier = transformers.GPT2ForSequenceClassification
    save("sentiment", classifier, ["NEGATIVE", "POSITIVE"])
    save("nli", classifier, ["entailment", "neutral", "contradiction"])
    save("chatter", transformers.GPT2LMHeadModel)
    save("DialoGPT-tiny", transformers.GPT2LMHeadModel)
    return root


def test_answers_come_from_the_cache_without_loading_the_model(tiny, tmp_path, monkeypatch):
    texts = ["I lost my keys again", "I found my keys today", "happy"]
    first = Sentiment(str(tiny / "sentiment"), tmp_path).chances(texts[:2])
    second = Sentiment(str(tiny / "sentiment"), tmp_path).chances(texts)
    assert second[:2] == first and first[0] != first[1]
    monkeypatch.setattr(Sentiment, "_load", None)
    assert Sentiment(str(tiny / "sentiment"), tmp_path).chances(texts) == second


def test_contradiction_is_read_by_name(tiny, tmp_path):
    model = transformers.AutoModelForSequenceClassification.from_pretrained(tiny / "nli")
    expected = model(torch.tensor([[2, 3, 8, 9]])).logits.softmax(-1)[0, 2].item()
    found = Entailment(str(tiny / "nli"), tmp_path).contradiction([("I lost", "not happy")])
    assert found == [pytest.approx(expected, abs=1e-5)]


def test_dialogpt_is_prompted_as_it_was_trained(tiny, tmp_path):
    assert Dialogue(str(tiny / "DialoGPT-tiny"), tmp_path).prompt("I lost") == "I lost<end>"
    assert "replied" in Dialogue(str(tiny / "chatter"), tmp_path).prompt("I lost")


def test_a_wrong_model_names_its_option(tiny, tmp_path):
    with pytest.raises(DeadpanError, match="--nli-model a model that has contradiction"):
        Entailment(str(tiny / "sentiment"), tmp_path).check()
    with pytest.raises(DeadpanError, match="--dialogue-model"):
        Dialogue(str(tmp_path), tmp_path / "cache").check()


def reproduce(tiny, folder, *more):
    deeds = ["lost", "found", "washed", "painted", "dropped", "sold", "fixed", "forgot"]
    things = ["keys", "bike", "hat", "phone", "lunch", "wallet", "coat", "lamp"]
    times = [f"{at} {word}" for at in ("", "at work", "at home") for word in ("today", "again")]
    lines = [f"I {deed} my {thing} {time}" for deed in deeds for thing in things for time in times]
    (folder / "events.txt").write_text("\n".join(lines))
    call = ["reproduce", "replies", folder / "events.txt", "--work", folder / "work", *more]
    call += ["--sentiment-model", tiny / "sentiment", "--nli-model", tiny / "nli"]
    return CliRunner().invoke(app, [*map(str, call), "--dialogue-model", str(tiny / "chatter")])


def test_a_run_saves_figures_without_texts_and_a_sheet_that_can_be_scored(tiny, tmp_path):
    result = reproduce(tiny, tmp_path, "--per-partition", 1, "-o", tmp_path / "out")
    assert result.exit_code == 0, result.output
    assert (tmp_path / "out/results.md").read_text() == result.stdout
    saved = (tmp_path / "out/results.json").read_text()
    listing = (tmp_path / "work/replies.jsonl").read_text().splitlines()
    records = list(map(json.loads, listing))
    assert len(records) == 5 and str(tiny) not in saved
    assert not any(record["event"] in saved + result.stdout for record in records)
    systems = json.loads(saved)["systems"]
    assert len(systems) == 8 and "DialoGPT+R3 (stand-in: chatter)" in systems
    for system, row in systems.items():
        assert row["diversity"] == len({r["replies"][system] for r in records} - {None, ""}) / 5

    [sheet], [key] = (list((tmp_path / "work").glob(f"{name}-*")) for name in ("sheet", "key"))
    sheet.write_bytes(sheet.read_bytes().replace(b",,,,", b",4,3,2,1"))
    table = CliRunner().invoke(app, ["reproduce", "ratings", str(sheet), "--key", str(key)]).stdout
    [row] = [line for line in table.splitlines() if "SarcasmBot" in line]
    assert "4.00 [4.00, 4.00], n=5; 2.5" in row and "1.00 [1.00, 1.00], n=5; 0.9" in row


def test_too_few_events_are_refused_before_any_model_runs(tiny, tmp_path):
    result = reproduce(tiny, tmp_path)
    assert result.exit_code == 2 and "250 are needed" in result.stderr
    assert not (tmp_path / "work").exists()
