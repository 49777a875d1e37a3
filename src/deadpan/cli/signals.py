"""Tidying up when the process is told to end."""

import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager

_ENDING = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


class _Told(BaseException):
    """Unwinds the stack, as Ctrl-C does. Its argument is the signal."""


@contextmanager
def tidy_when_terminated() -> Iterator[None]:
    """Let SIGTERM and SIGHUP end the process only once the block has removed its drafts."""
    in_main_thread = threading.current_thread() is threading.main_thread()
    taken = [s for s in _ENDING if in_main_thread and signal.getsignal(s) == signal.SIG_DFL]

    def restore() -> None:
        for each in taken:
            signal.signal(each, signal.SIG_DFL)

    def unwind(number: int, _frame: object) -> None:
        for each in taken:  # a closing terminal sends its signal twice
            signal.signal(each, signal.SIG_IGN)
        raise _Told(number)

    for each in taken:
        signal.signal(each, unwind)
    try:
        yield
    except _Told as told:
        restore()
        signal.raise_signal(told.args[0])
        raise
    finally:
        restore()
