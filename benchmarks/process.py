"""Timing the command line as a whole process."""

import os
import subprocess
import sys
import time
from typing import NamedTuple


class Cost(NamedTuple):
    """Wall time and peak resident memory."""

    seconds: float
    megabytes: float


def deadpan(*arguments: object) -> Cost:
    """Run one command. Call it from a small process: Linux counts the parent's memory too."""
    command = [sys.executable, "-m", "deadpan", *map(str, arguments)]
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"Failed: {' '.join(command)}")
    return Cost(time.perf_counter() - start, usage.ru_maxrss / 1024)
