"""`deadpan serve` as a child process on a free loopback port."""

import os
import re
import subprocess
import sys
from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def serving(*arguments: str, **variables: str) -> Iterator[tuple[subprocess.Popen[str], int]]:
    """The process and its port. It has an API key only if `variables` give it one."""
    command = [sys.executable, "-m", "deadpan", "serve", "--port", "0", *arguments]
    inherited = {name: value for name, value in os.environ.items() if name != "DEADPAN_API_KEY"}
    with subprocess.Popen(
        command,
        stdout=subprocess.PIPE,
        stderr=subprocess.STDOUT,
        text=True,
        env=inherited | variables,
    ) as process:
        try:
            line = process.stdout.readline()
            if not (found := re.match(r"Serving on \S+:(\d+)", line)):
                raise RuntimeError(f"The service did not start: {line}")
            yield process, int(found[1])
        finally:
            process.terminate()
