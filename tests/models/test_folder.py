import json
import shutil

import pytest

from deadpan import Commonsense, DeadpanError, Detector
from deadpan.models.folder import BUNDLED


@pytest.fixture
def copy(tmp_path):
    return shutil.copytree(BUNDLED / "fast", tmp_path / "moved model")


def test_a_moved_folder_answers_alike(copy):
    text = "What a lovely traffic jam"
    assert Detector.load(copy).detect(text) == Detector.load("fast").detect(text)


def test_an_unknown_name_lists_the_known_ones():
    with pytest.raises(DeadpanError, match="default, fast"):
        Detector.load("quick")


def test_the_wrong_kind_is_named(copy):
    with pytest.raises(DeadpanError, match="holds a detector"):
        Commonsense.load(copy)


@pytest.mark.parametrize("name", ["model.onnx", "tokenizer.json", "manifest.json"])
def test_a_truncated_file_is_named(copy, name):
    (copy / name).write_bytes((copy / name).read_bytes()[:100])
    with pytest.raises(DeadpanError, match=f"{name} is .*damaged"):
        Detector.load(copy)


def test_a_later_format_asks_for_an_upgrade(copy):
    manifest = json.loads((copy / "manifest.json").read_bytes())
    (copy / "manifest.json").write_text(json.dumps({**manifest, "format": 2}))
    with pytest.raises(DeadpanError, match="Upgrade"):
        Detector.load(copy)
