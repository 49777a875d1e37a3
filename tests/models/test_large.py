"""`large` from its first use on, with a tiny kit in place of the bundled one."""

import errno
import pickle
import shutil
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from types import SimpleNamespace

import pytest
from huggingface_hub import constants, file_download

from deadpan import DeadpanError, Detector
from deadpan.models import large
from deadpan.models.folder import BUNDLED, NETWORK, RANKER, TOKENIZER, ModelFolder, write_manifest
from deadpan.models.kit import ADAPTERS, GRAPH
from deadpan.server.scoring import Scoring
from deadpan.spark import _worker_detector
from deadpan.tables.reading import open_table
from tests.analysis.commands import deadpan
from tests.models.hub import serving
from tests.tiny import ROWS
from tests.tiny_kit import SOURCE

TEXT = "Oh great, the bus is late again."
WHOLE = {"manifest.json", NETWORK, TOKENIZER, RANKER}


@pytest.fixture(autouse=True)
def hub(tiny, tmp_path, monkeypatch):
    """A machine with empty caches, in which only the loopback hub can be reached."""
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("DEADPAN_CACHE", "cache")
    monkeypatch.setenv("no_proxy", "127.0.0.1")
    monkeypatch.setattr(large, "KIT", shutil.copytree(tiny.kit.path, tmp_path / "kit"))
    monkeypatch.setattr(file_download, "time", SimpleNamespace(sleep=lambda seconds: None))
    with serving(tiny.file.read_bytes()) as hub:
        template = constants.HUGGINGFACE_CO_URL_TEMPLATE.replace(constants.ENDPOINT, hub.url)
        monkeypatch.setattr(constants, "HUGGINGFACE_CO_URL_TEMPLATE", template)
        monkeypatch.setattr(constants, "ENDPOINT", hub.url)
        monkeypatch.setattr(constants, "HF_HUB_CACHE", str(tmp_path / "hub"))
        monkeypatch.setattr(constants, "HF_HUB_OFFLINE", False)
        yield hub


@pytest.fixture
def labelled():
    Path("in.csv").write_text("text,label\n" + "".join(f"{text},{y}\n" for text, y in ROWS))


def names(folder):
    return {path.name for path in Path(folder).iterdir()}


def bytes_in(folder):
    return sum(path.stat().st_size for path in Path(folder).rglob("*") if path.is_file())


def failure(command="download large"):
    """The one line of a failed command. Nothing that looks like a model may be left."""
    *before, line = deadpan(command, status=2).splitlines()
    assert line.startswith("deadpan: ")
    assert all(each.startswith(("Building", "Fetching")) for each in before)
    assert not list(Path().rglob(NETWORK))
    return line


def test_the_first_use_fetches_and_builds_and_the_next_is_offline(hub):
    first = deadpan("detect Lovely --model large --json")
    assert f"Fetching {SOURCE['repository']}" in first and str(Path("cache").absolute()) in first
    assert hub.requests.count("GET") == 1
    hub.requests.clear()
    assert deadpan("detect Lovely --model large --json") in first.splitlines(True)
    assert not hub.requests
    [build] = Path("cache/models").glob("*/")
    assert names(build) == WHOLE and not list(Path().rglob(SOURCE["file"]))


def test_nothing_is_fetched_unless_large_is_named(hub):
    deadpan("detect Lovely --model fast")
    assert "holds a kit" in deadpan("detect Lovely --model kit", status=2)
    assert "large" in deadpan("detect Lovely --model ./large", status=2)
    assert "Only 'large'" in deadpan("download fast", status=2)
    assert not hub.requests and not Path("cache").exists()


def test_two_at_once_fetch_once(hub):
    with ThreadPoolExecutor(2) as pool:
        one, other = pool.map(large.cached_large, [None, None])
    assert one == other and names(one.path) == WHOLE
    assert hub.requests.count("GET") == 1


def test_a_cut_download_leaves_nothing_and_can_be_tried_again(hub):
    hub.cut_at = 1000
    assert "Could not fetch" in failure()
    assert bytes_in("cache") < 1000
    hub.cut_at = None
    assert names(large.cached_large().path) == WHOLE


def test_a_download_that_is_another_file_is_refused(hub):
    hub.content = hub.content[:-1] + b"x"
    assert "not the published file" in failure()
    assert bytes_in("cache") < 1000


def test_no_network_names_the_file_and_the_way_round(hub):
    hub.shutdown()
    hub.server_close()
    line = failure()
    assert f"{hub.url}/{SOURCE['repository']}" in line and "--encoder FILE" in line


def test_the_hubs_offline_switch_is_obeyed(hub, monkeypatch):
    monkeypatch.setattr(constants, "HF_HUB_OFFLINE", True)
    assert "Could not fetch" in failure()
    assert not hub.requests


def test_too_little_room_is_found_before_the_download(hub, monkeypatch):
    monkeypatch.setattr(shutil, "disk_usage", lambda _: SimpleNamespace(free=len(hub.content)))
    assert "Free some space, or set DEADPAN_CACHE" in failure()
    assert "Free some space, or give another -o" in failure("download large -o out")
    assert not hub.requests


def test_a_disk_that_fills_in_the_build_does_not_cost_a_second_download(hub, monkeypatch):
    def full(*_):
        raise OSError(errno.ENOSPC, "No space left on device")

    with monkeypatch.context() as patch:
        patch.setattr(large, "finish", full)
        assert "No space left" in failure()
    assert names(large.cached_large().path) == WHOLE
    assert hub.requests.count("GET") == 1


def test_without_the_extra_the_install_command_is_given(monkeypatch):
    monkeypatch.setitem(sys.modules, "safetensors", None)
    assert "pip install '.[large]'" in failure()


@pytest.mark.parametrize("damaged", [False, True])
def test_a_copy_in_the_hubs_cache_is_used_if_it_is_whole_and_never_changed(hub, damaged):
    repository = f"models--{SOURCE['repository'].replace('/', '--')}"
    copy = Path("hub", repository, "snapshots", SOURCE["revision"], SOURCE["file"])
    copy.parent.mkdir(parents=True)
    content = hub.content[:-1] + b"x" if damaged else hub.content
    copy.write_bytes(content)
    large.cached_large()
    assert hub.requests.count("GET") == damaged and copy.read_bytes() == content


@pytest.mark.parametrize("name", [NETWORK, "manifest.json", f"{RANKER}/bank.json"])
def test_a_damaged_build_is_made_again(name):
    file = large.cached_large().path / name
    whole = file.read_bytes()
    file.write_bytes(whole[:100])
    large.cached_large()
    assert file.read_bytes() == whole


def test_an_upgrade_gets_its_own_build_and_keeps_an_unchanged_network(hub, tiny):
    old = large.cached_large()
    write_manifest(large.KIT, tiny.kit.manifest | {"threshold": 0.125})
    new = Detector.load("large")
    assert new.threshold == 0.125 and new.fingerprint != old.fingerprint
    assert names(old.path) == WHOLE and hub.requests.count("GET") == 1


def test_a_folder_built_from_a_local_encoder_can_be_carried_away(hub, tiny):
    assert "--model ./large" in deadpan(f"download large -o large --encoder {tiny.file.parent}")
    assert "--force" in deadpan("download large -o large", status=2)
    assert not hub.requests and not Path("cache").exists()
    carried = Detector.load(Path("large").rename("carried"))
    assert names("carried") == WHOLE
    deadpan("download large -o fetched")
    assert names("fetched") == WHOLE
    cached = Detector.load("large")
    assert carried.fingerprint == Detector.load("fetched").fingerprint == cached.fingerprint
    assert carried.detect(TEXT) == cached.detect(TEXT)


def test_a_wrong_encoder_is_refused(hub):
    Path("other.bin").write_bytes(hub.content[:-1] + b"x")
    assert "is another file" in failure("download large --encoder other.bin")
    assert "does not exist" in failure("download large --encoder missing -o out")
    assert not hub.requests


def test_workers_find_their_own_machines_build_and_never_fetch(hub, monkeypatch):
    detector = Detector.load("large")
    pickled = pickle.dumps(detector)
    hub.requests.clear()
    Path("cache").rename("elsewhere")
    workers = lambda: pickle.loads(pickled), lambda: _worker_detector("large", detector.fingerprint)
    for worker in workers:
        with pytest.raises(DeadpanError, match="deadpan download large"):
            worker()
    monkeypatch.setenv("DEADPAN_CACHE", "elsewhere")
    assert [worker().detect(TEXT) for worker in workers] == [detector.detect(TEXT)] * 2
    assert len(pickled) < 50_000 and not hub.requests


def test_the_service_builds_before_it_listens(monkeypatch):
    def listen(*_, **__):
        raise DeadpanError(f"{len(list(Path('cache').glob(f'*/*/{NETWORK}')))} built")

    monkeypatch.setattr("deadpan.server.listening.listen", listen)
    assert "1 built" in deadpan("serve --model large", status=2)


def test_teaching_on_the_page_fetches_nothing_even_if_the_cache_is_gone(hub, labelled, tmp_path):
    with open_table(["in.csv"]) as table:
        scoring = Scoring(table, 0, Detector.load("large"), tmp_path)
        scoring.with_texts = lambda labels: labels
        shutil.rmtree("cache")
        hub.requests.clear()
        with pytest.raises(DeadpanError, match="is not a detector model"):
            scoring.teach([])
        scoring.close()
    assert not hub.requests


def test_it_can_be_evaluated_refitted_and_fine_tuned(labelled):
    assert "large" in deadpan("evaluate -i in.csv --model large")
    base = Detector.load("large").fingerprint
    deadpan("train -i in.csv -o refitted --base large")
    deadpan("train -i in.csv -o tuned --base large --epochs 1")
    shutil.rmtree("cache")
    for name in "refitted", "tuned":
        taught = Detector.load(name)
        assert taught.manifest["base"] == base and taught.detect(TEXT).graph


def test_the_bundled_kit_is_small_and_fits_the_other_bundled_models():
    kit = ModelFolder.open(BUNDLED / "large", "kit", {})
    default = ModelFolder.open(BUNDLED / "default", "detector", {})
    assert names(kit.path) == {"manifest.json", GRAPH, ADAPTERS}
    assert bytes_in(kit.path) < 5_000_000 and kit.read(GRAPH) and kit.read(ADAPTERS)
    assert kit.manifest["builds"][TOKENIZER] == default.manifest["files"][TOKENIZER]
    assert kit.manifest["commonsense"] == default.manifest["commonsense"]
    assert kit.manifest["calibration"]["base_rate"] == default.manifest["calibration"]["base_rate"]
    assert "error_rates" in kit.manifest
