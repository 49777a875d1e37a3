"""Writing to a terminal. Users' text is shown, never obeyed as markup or escape codes."""

import itertools
import re
import sys
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager

from rich.text import Text

_CONTROLS = re.compile("[\0-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff]")
_LONGEST_SHOWN = 400
_TRIAL_SECONDS, _SLOW_SECONDS = 10, 1800
_WARNINGS = {
    "not_english": "This does not look like English, so the result is unreliable.",
    "no_words": "There were no words to read.",
    "truncated": "Only the start of this text was read.",
    "writer_failed": "The writer gave no usable reply, so this is Deadpan's own.",
}


def harmless(text: str) -> str:
    """The text on one line, each control character replaced by one that only shows."""
    return _CONTROLS.sub(lambda found: " " if found[0].isspace() else "\ufffd", text)


def shown(text: str | None, style: str = "") -> Text:
    """A user's text, cut if it would fill the screen."""
    text = text or ""
    if len(text) > _LONGEST_SHOWN:
        text = f"{text[:_LONGEST_SHOWN]}…"
    return Text(harmless(text), style)


def remarks(warnings: Sequence[str], error: str | None) -> list[Text]:
    """Indented lines for a record's error, or else its warnings."""
    if error:
        return [Text(f"  {error}", "red")]
    return [Text(f"  {_WARNINGS.get(code, code)}", "yellow") for code in warnings]


def say(*messages: str) -> None:
    """One line on standard error for each message."""
    for message in messages:
        print(harmless(message), file=sys.stderr)


@contextmanager
def meter(*, wanted: bool = True) -> Iterator[Callable[[int, int | None], None]]:
    """A bar with the rate and time left, if standard error is a terminal.

    Call it with the number of rows that are done, and the number in all if that is known. The bar
    appears at the first call.
    """
    if not (wanted and sys.stderr.isatty()):
        yield lambda done, total: None
        return
    from rich import progress as parts
    from rich.console import Console

    class Rate(parts.ProgressColumn):
        def render(self, task: parts.Task) -> Text:
            if task.finished:
                return Text("rows, finishing")
            return Text(f"rows, {task.speed:,.0f} a second" if task.speed else "rows")

    bar = parts.Progress(
        parts.BarColumn(),
        parts.MofNCompleteColumn(),
        Rate(),
        parts.TimeRemainingColumn(),
        console=Console(stderr=True, soft_wrap=True),
        transient=True,
        redirect_stdout=False,  # results may be going to a file or a pipe
    )

    def show(done: int, total: int | None) -> None:
        if not bar.task_ids:
            bar.add_task("", total=total, completed=done)
            bar.start()
        bar.update(bar.task_ids[0], completed=done)

    try:
        yield show
    finally:
        if bar.task_ids:
            bar.stop()


@contextmanager
def progress(total: int | None, done: int, *, wanted: bool) -> Iterator[Callable[[], None]]:
    """A `meter` for rows that are counted already. Call it for each row after the first `done`."""
    counts = itertools.count(done + 1)
    with meter(wanted=wanted) as show:
        show(done, total)
        yield lambda: show(next(counts), total)


class Pace:
    """Gives its advice once, if the first seconds show that the rows need over half an hour."""

    def __init__(self, rows: int, advice: str | None) -> None:
        self._rows, self._advice = rows, advice
        self._done, self._started = 0, time.monotonic()

    def step(self) -> None:
        """Count a finished row."""
        self._done += 1
        if self._advice and (spent := time.monotonic() - self._started) > _TRIAL_SECONDS:
            if (needed := spent * self._rows / self._done) > _SLOW_SECONDS:
                say(f"This will take about {needed / 60:,.0f} minutes. {self._advice}")
            self._advice = None
