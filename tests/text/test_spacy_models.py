import asyncio

import pytest

from deadpan import DeadpanError
from deadpan.text import spacy_models
from deadpan.text.spacy_models import spacy_model


@pytest.fixture
def failures(tmp_path, monkeypatch):
    """The errors that the next downloads end in, each after writing part of the model."""
    waiting = []

    async def download(spec, folder):
        (folder / "tiny-1.0").mkdir(parents=True)
        (folder / "tiny-1.0" / "config.cfg").touch()
        if waiting:
            raise waiting.pop()

    monkeypatch.setattr(spacy_models, "_download", download)
    monkeypatch.setattr(spacy_models.platformdirs, "user_cache_path", lambda name: tmp_path)
    return waiting


def test_a_model_is_fetched_inside_a_running_event_loop(failures):
    async def notebook_cell():
        return spacy_model("tiny", "1.0")

    assert (asyncio.run(notebook_cell()) / "config.cfg").is_file()


def test_a_cut_download_is_tried_again_and_never_passes_for_a_model(failures):
    failures += [RuntimeError("connection reset")] * 5
    with pytest.raises(DeadpanError, match="connection reset"):
        spacy_model("tiny", "1.0")
    assert len(failures) == 2
    assert spacy_model("tiny", "1.0").name == "tiny-1.0"
    assert failures == []


def test_a_damaged_model_is_named(failures):
    (spacy_model("tiny", "1.0") / "config.cfg").unlink()
    with pytest.raises(DeadpanError, match="Delete it"):
        spacy_model("tiny", "1.0")
