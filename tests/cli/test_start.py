import subprocess
import sys

import deadpan

INTERRUPTED_WHILE_IMPORTING = """
import runpy, signal, sys
def interrupt(event, arguments):
    if event == "import" and arguments[0] in ("numpy", "typer"):
        signal.raise_signal(signal.SIGINT)
signal.signal(signal.SIGINT, signal.default_int_handler)
sys.addaudithook(interrupt)
runpy.run_module("deadpan", run_name="__main__")
"""


def test_ctrl_c_at_start_up_prints_one_line():
    command = [sys.executable, "-c", INTERRUPTED_WHILE_IMPORTING, "detect", "hello"]
    done = subprocess.run(command, capture_output=True, text=True)
    assert (done.returncode, done.stderr) == (1, "deadpan: Interrupted.\n")


def test_the_exported_names_load_on_first_use():
    names = {}
    exec("from deadpan import *", names)
    assert names["Detector"] is deadpan.Detector and "Verdict" in dir(deadpan)
    assert not hasattr(deadpan, "Detecter")
