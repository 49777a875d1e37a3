import json
import shutil
from pathlib import Path

import pytest

from deadpan import Commonsense, DeadpanError, Detector
from deadpan.models.folder import BUNDLED

DATA = Path(__file__).parent.parent / "data"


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
    (copy / "manifest.json").write_text(json.dumps({**manifest, "format": 3}))
    with pytest.raises(DeadpanError, match="Upgrade"):
        Detector.load(copy)


@pytest.mark.parametrize(
    ("change", "place"),
    [({"threshold": 7}, "threshold"), ({"normalisation": 9}, "normalisation"),
     ({"calibration": {"slope": 1}}, "intercept"), ({"commonsense": {}}, "path"),
     ({"files": []}, "files")],
)  # fmt: skip
def test_a_wrong_entry_in_the_manifest_is_named(copy, change, place):
    manifest = json.loads((copy / "manifest.json").read_bytes())
    (copy / "manifest.json").write_text(json.dumps(manifest | change))
    with pytest.raises(DeadpanError, match=f"manifest.json is damaged .*{place}"):
        Detector.load(copy)


def test_a_folder_of_format_1_keeps_its_answers():
    """Commit 13eb110 made both the folder and the answers."""
    detector = Detector.load(DATA / "format-1")
    lines = (DATA / "format-1-answers.jsonl").read_text(encoding="utf-8").splitlines()
    assert detector.fingerprint == "35ba7ca23d859f52" and lines
    for line in lines:
        then = json.loads(line, parse_float=lambda number: pytest.approx(float(number), abs=2e-3))
        now = detector.detect(then["text"]).to_dict()
        assert now == then | {"sentiment": None, "cue": None, "situation": None}
    with pytest.raises(DeadpanError, match="cannot read a context"):
        detector.detect("Lovely", context="It rained")
