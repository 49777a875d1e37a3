"""What every architecture must do."""

from dataclasses import replace

import pytest
import torch

from deadpan import Detector
from deadpan.evaluation.datasets import Example
from deadpan.networks.architectures import ARCHITECTURES
from deadpan.training.epochs import logits, train_epochs
from deadpan.training.run import TrainingRun
from deadpan.training.settings import Settings
from tests.tiny import DATA

AWKWARD = [
    Example(text, 0)
    for text in ("wonderful", "I don't know 🙃 #SoMuchFun", "how sad the taxi is late, " * 8)
]


def trained(settings, work):
    training = TrainingRun(settings, DATA.train)
    schedule = training.start.schedule
    # With so few steps, an untrained encoder and a lone linear layer need higher rates.
    rates = {"": 2e-3} if settings.encoder else schedule.rates
    if settings.architecture == "nbow":
        rates = {"": 2e-2}
    schedule = schedule._replace(rates=rates, batch_size=6)
    train, dev, _ = map(training.items, DATA)
    train_epochs(training.network, train, dev, schedule, settings.seed, work, lambda line: None)
    return training


def scores(training, examples):
    return logits(training.network, training.items(examples))


@pytest.fixture(scope="module", params=ARCHITECTURES)
def settings(request, glove, encoder):
    first = {"encoder": encoder} if ARCHITECTURES[request.param].encoder else {"vectors": glove}
    epochs = {"nbow": 30, "saws": 20}.get(request.param, 6)
    return Settings(request.param, epochs=epochs, patience=epochs, **first)


@pytest.fixture(scope="module")
def training(settings, tmp_path_factory):
    return trained(settings, tmp_path_factory.mktemp("work"))


def test_learns_a_tiny_set(training):
    assert (scores(training, DATA.train) > 0).tolist() == [bool(row.label) for row in DATA.train]


def test_a_text_scores_the_same_alone_and_in_a_batch(training):
    examples = AWKWARD + DATA.dev[:2]
    alone = torch.cat([scores(training, [example]) for example in examples])
    assert scores(training, examples).tolist() == pytest.approx(alone.tolist(), rel=1e-3, abs=1e-4)


def test_the_seed_decides_the_weights(settings, tmp_path):
    first, again, other = (
        scores(trained(replace(settings, epochs=1, seed=seed), tmp_path / str(run)), DATA.dev)
        for run, seed in enumerate((1, 1, 2))
    )
    assert torch.equal(first, again)
    assert not torch.equal(first, other)


def test_a_saved_and_moved_folder_gives_the_same_answers(training, tmp_path):
    name, examples = training.settings.architecture, AWKWARD + DATA.dev[:2]
    expected = scores(training, examples).sigmoid().tolist()
    training.save(tmp_path / "saved", DATA.train, {})
    detector = Detector.load((tmp_path / "saved").rename(tmp_path / "moved"))
    verdicts = list(detector.detect_many(row.text for row in examples))
    tolerance = 0.05 if name == "sd-aprr-contextual" else 2e-4  # int8
    assert [verdict.probability for verdict in verdicts] == pytest.approx(expected, abs=tolerance)

    last, marked = verdicts[-1], detector.detect("how sad #sarcasm")
    if name.startswith("sd-aprr"):
        said = " ".join(word.word for word in last.evidence)
        assert said.startswith(f"{last.text} then may ")
        assert said.endswith(f"and I feel {last.reaction}")
        assert (last.evidence[0].mask is None) == (last.graph is None) == (name == "sd-aprr-bert")
        assert (marked.evidence[0].mask is None) == (name == "sd-aprr-bert")
    else:
        assert last.evidence is marked.evidence is detector.detect("@someone").evidence is None
        assert last.effect is last.reaction is None
