import copy
import shutil

import numpy as np
import onnx
import pytest

from deadpan import DeadpanError, Detector
from deadpan.models.folder import NETWORK, ModelFolder, write_manifest
from deadpan.models.kit import GRAPH, build
from deadpan.training.export import export_detector
from deadpan.training.export_kit import export_adapted
from tests.tiny_kit import SOURCE

TEXTS = ["Oh great, the bus is late again.", "Thank you, the parcel came today.", "Lovely."]


def tensors(path):
    return {t.name: onnx.numpy_helper.to_array(t) for t in onnx.load(path).graph.initializer}


def test_a_kit_builds_the_model_that_merging_in_float_would_give(tiny, tmp_path):
    merged = copy.deepcopy(tiny.network)
    for name, (up, down) in tiny.adapters.items():
        merged.get_parameter(f"{name}.weight").add_(up @ down)
    export_detector(merged, tiny.pieces, [], tmp_path / "merged", {})
    build(tiny.kit, tiny.file, tmp_path / "built")
    wanted, built = (tensors(tmp_path / name / NETWORK) for name in ("merged", "built"))
    assert built.keys() == wanted.keys()
    for name, array in wanted.items():
        if ".layer.2." not in name:
            assert np.array_equal(built[name], array), name
        elif array.dtype == np.int8:
            assert np.abs(built[name] - array).max() <= 2, name
        else:
            assert built[name] == pytest.approx(array, rel=0.03), name


def test_a_kit_holds_only_what_was_trained(tiny):
    held = {name for name in tensors(tiny.kit.path / GRAPH) if name.startswith("encoder.")}
    top = "encoder.encoder.layer.2"
    assert held == {f"{top}.{part}.LayerNorm.weight" for part in ("attention.output", "output")}


def test_a_built_folder_can_be_moved_and_has_the_kits_calibration(tiny, tmp_path):
    shutil.copytree(tiny.kit.path, tmp_path / "kit")
    write_manifest(tmp_path / "kit", tiny.kit.manifest | {"threshold": 0.25})
    build(ModelFolder.open(tmp_path / "kit", "kit", {}), tiny.file, tmp_path / "built")
    detector = Detector.load((tmp_path / "built").rename(tmp_path / "moved"))
    assert detector.threshold == 0.25
    assert all(verdict.effect and verdict.graph for verdict in detector.detect_many(TEXTS))


def test_a_network_that_comes_out_differently_is_no_model(tiny, tmp_path):
    builds = tiny.kit.manifest["builds"] | {NETWORK: "0" * 64}
    with pytest.raises(DeadpanError, match="not the one that was trained"):
        build(
            ModelFolder(tiny.kit.path, tiny.kit.manifest | {"builds": builds}), tiny.file, tmp_path
        )
    assert not (tmp_path / "manifest.json").exists()


def test_export_refuses_a_matrix_that_was_trained(tiny, tmp_path):
    changed = copy.deepcopy(tiny.network)
    changed.get_parameter("encoder.encoder.layer.1.output.dense.weight").add_(0.1)
    with pytest.raises(ValueError, match=r"layer\.1\.output\.dense\.weight is not as in"):
        export_adapted(changed, tiny.adapters, tiny.pieces, tiny.file, SOURCE, tmp_path, {})
