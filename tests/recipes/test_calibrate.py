import shutil

import pytest

from deadpan.models.folder import BUNDLED, MANIFEST
from recipes.detector import calibrate


def test_a_calibration_that_is_cut_short_leaves_the_model_as_it_was(tmp_path, monkeypatch):
    for name in "fast", "ranker":
        shutil.copytree(BUNDLED / name, tmp_path / name)

    def interrupted(detector):
        assert detector.manifest["calibration"] == calibrate.UNCALIBRATED
        raise KeyboardInterrupt

    monkeypatch.setattr(calibrate, "RUNS", tmp_path)
    monkeypatch.setattr(calibrate, "calibrate", interrupted)
    with pytest.raises(KeyboardInterrupt):
        calibrate.main("fast")
    assert (tmp_path / "fast" / MANIFEST).read_bytes() == (BUNDLED / "fast" / MANIFEST).read_bytes()
    with pytest.raises(SystemExit, match="bundled model"):
        calibrate.main(str(BUNDLED / "fast"))
