"""Timing the command line as a whole process."""

import os
import subprocess
import sys
import time
from typing import NamedTuple


class Cost(NamedTuple):
    """Wall time, peak resident memory, and processor time on all cores together."""

    seconds: float
    megabytes: float
    processor_seconds: float


def deadpan(*arguments: object) -> Cost:
    """Run one command. Call it from a small process: Linux counts the parent's memory too."""
    command = [sys.executable, "-m", "deadpan", *map(str, arguments)]
    start = time.perf_counter()
    process = subprocess.Popen(command, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
    _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"Failed: {' '.join(command)}")
    seconds = time.perf_counter() - start
    return Cost(seconds, usage.ru_maxrss / 1024, usage.ru_utime + usage.ru_stime)
