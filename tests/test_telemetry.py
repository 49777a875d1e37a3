import os
import subprocess
import sys

import pytest

# Stops the process before a dependency could load with its telemetry on.
GUARD = """
import os, sys
SWITCHES = {"onnxruntime": "ORT_DISABLE_TELEMETRY", "huggingface_hub": "HF_HUB_DISABLE_TELEMETRY"}
class Guard:
    def find_spec(self, name, *rest):
        if name in SWITCHES and os.environ.get(SWITCHES[name]) != "1":
            sys.exit(f"{name} would report")
sys.meta_path.insert(0, Guard())
"""


def run(code, home):
    kept = {name: os.environ[name] for name in ("PATH", "PYTHONPATH") if name in os.environ}
    environment = {**kept, "HOME": str(home), "XDG_CACHE_HOME": str(home)}
    command = [sys.executable, "-c", GUARD + code]
    return subprocess.run(command, env=environment, capture_output=True, text=True)


@pytest.mark.parametrize(
    "code",
    [
        "from deadpan import Responder; Responder.load().reply('I missed the bus')",
        "from deadpan.cli import app; app(['infer', 'I missed the bus'])",
        "import deadpan.server.app",
        "from deadpan.spark import Detector; Detector.load('fast').detect('Hello')",
        "import deadpan.commonsense.checkpoints, huggingface_hub",
    ],
    ids=["library", "command line", "service", "Spark worker", "model hub"],
)
def test_telemetry_is_off_before_a_dependency_loads_and_nothing_is_stored(tmp_path, code):
    result = run(code, tmp_path)
    assert result.returncode == 0, result.stderr
    assert list(tmp_path.iterdir()) == []


def test_the_guard_stops_an_import_without_deadpan(tmp_path):
    assert "onnxruntime would report" in run("import onnxruntime", tmp_path).stderr
