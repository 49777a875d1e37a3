import pytest
import torch

from deadpan.evaluation.datasets import Example
from deadpan.experiments.detection.methods import OURS
from deadpan.training.epochs import logits, train_epochs
from deadpan.training.loop import fit
from deadpan.training.remedies import Remedies
from deadpan.training.run import TrainingRun
from deadpan.training.settings import Settings
from tests.tiny import DATA


def trained(settings, remedies, work, rows=DATA.train, watch=None):
    training = TrainingRun(settings, rows, remedies)
    train, dev = training.items(rows), training.items(DATA.dev)
    schedule = training.start.schedule._replace(batch_size=6)
    train_epochs(training.network, train, dev, schedule, 0, work, print, watch)
    return logits(training.network, dev)


@pytest.mark.parametrize("name", Remedies._fields)
def test_each_remedy_alone_changes_what_is_learnt(name, glove, tmp_path):
    settings, rows = Settings("sd-aprr", vectors=glove, epochs=1), DATA.train[:13]
    remedies = Remedies(**{name: getattr(OURS, name) or 0.1})
    plain = trained(settings, Remedies(), tmp_path / "plain", rows)
    assert not torch.equal(trained(settings, remedies, tmp_path / "changed", rows), plain)


def test_class_weights_make_a_rare_class_count_as_much(glove, tmp_path):
    rows = [Example("the bus is late", label) for label in (1, 0, 0, 0, 0, 0)]
    training = TrainingRun(Settings("nbow", vectors=glove), rows, Remedies(class_weights=True))
    items = training.items(rows)
    schedule = training.start.schedule._replace(rates={"": 0.02}, epochs=80, patience=80)
    chances = []

    def watch(network, step, ends_epoch):
        chances.append(logits(network, items[:1]).sigmoid().item())

    train_epochs(training.network, items, items, schedule, 0, tmp_path, print, watch)
    assert chances[-1] == pytest.approx(0.5, abs=0.05)  # without weights, one in six


def test_the_average_is_the_mean_of_the_first_steps_weights(tmp_path):
    network, average, seen = torch.nn.Linear(1, 1), torch.nn.Linear(1, 1), []

    def note(step):
        seen.append(network.bias.item())
        return False

    batches, checkpoint = [torch.ones(1)] * 5, tmp_path / "checkpoint.pt"
    fit(
        network,
        batches,
        lambda x: network(x).sum(),
        {"": 0.1},
        checkpoint,
        average=average,
        stop_after=note,
    )
    assert average.bias.item() == pytest.approx(sum(seen) / 5, abs=1e-6)


def test_a_killed_run_resumes_to_the_same_average(glove, tmp_path, monkeypatch):
    monkeypatch.setattr("deadpan.training.loop._CHECKPOINT_SECONDS", 0)
    settings = Settings("sd-aprr", vectors=glove, epochs=2)

    def kill(network, step, ends_epoch):
        if step == 3:
            raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        trained(settings, OURS, tmp_path / "killed", watch=kill)
    resumed = trained(settings, OURS, tmp_path / "killed")
    assert torch.equal(resumed, trained(settings, OURS, tmp_path / "unbroken"))
