"""`Report`: watches a table being scored, then writes the page."""

import re
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path, PurePath
from tempfile import TemporaryDirectory, TemporaryFile
from typing import Any, NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from deadpan import __version__
from deadpan.analysis.report import charts
from deadpan.analysis.report.breakdown import GROUPS_COUNTED, Breakdown
from deadpan.analysis.report.tally import Share, Tally
from deadpan.detection.detector import Detector
from deadpan.detection.verdict import Verdict
from deadpan.errors import DeadpanError
from deadpan.tables.cells import cell_text
from deadpan.tables.table import Row, Table

_CONTEXT = 120
_UNPRINTABLE = re.compile("[\0-\x08\x0b\x0c\x0e-\x1f\ud800-\udfff\ufffe\uffff]")


class Span(NamedTuple):
    """A stretch of a text, and how much it speaks for sarcasm, from 0 to 1."""

    text: str
    strength: float = 0.0


class Report:
    """Pass `watch` to the job, and `write` when it has ended."""

    _name: str

    def __init__(
        self,
        path: Path,
        detector: Detector,
        *,
        by: str | None,
        threshold: float | None,
        base_rate: float | None,
    ) -> None:
        self._path, self._detector, self._by = path, detector, by
        self._threshold = detector.threshold if threshold is None else threshold
        self._base_rate = base_rate
        self._tally = Tally()
        self._breakdown: Breakdown | None = None

    def check_path(self, *, taken: Sequence[str | Path | None], force: bool) -> None:
        """Refuse now what would fail after the work. `taken` are the job's other files."""
        path = self._path
        if path.suffix.lower() not in (".html", ".htm"):
            raise DeadpanError(f"The report is a web page. End the name {path} in .html.")
        if any(path.resolve() == Path(other).resolve() for other in taken if other):
            raise DeadpanError(f"{path} is also the input or the output. Name the report apart.")
        if path.exists() and not path.is_file():
            raise DeadpanError(f"{path} is not a regular file. Choose another report.")
        if path.exists() and not force:
            raise DeadpanError(f"{path} exists. Pass --force to replace it.")
        try:
            TemporaryFile(dir=path.resolve().parent).close()
        except OSError as error:
            raise DeadpanError(
                f"Cannot write in {path.parent}: {error.strerror}. Choose another report."
            ) from error

    def watch(self, table: Table, column: int) -> Callable[[Row, Mapping[str, Any]], None]:
        """A function to call with each row and its flat verdict."""
        self._name = PurePath(table.name).name
        by = None if self._by is None else table.find_column(self._by, option="--by")
        breakdown = self._breakdown = None if by is None else Breakdown(table.columns[by])

        def count(row: Row, flat: Mapping[str, Any]) -> None:
            self._tally.add(cell_text(row[column]), flat)
            if breakdown and by is not None and not flat["error"]:
                breakdown.add(_printable(cell_text(row[by])), flat["sarcastic"])

        return count

    def write(self) -> None:
        """Write the page, whole or not at all."""
        target = self._path.resolve()
        with TemporaryDirectory(prefix=".deadpan-", dir=target.parent) as folder:
            draft = Path(folder, "report")
            draft.write_text(_printable(self._page()), encoding="utf-8")
            draft.replace(target)

    def _page(self) -> str:
        environment = Environment(
            loader=PackageLoader(__package__, "."), autoescape=True, undefined=StrictUndefined
        )
        environment.filters |= {
            "number": "{:,}".format,
            "tenths": "{:.1%}".format,
            "percent": _percent,
        }
        tally = self._tally
        # Flat results name five words only, so these few texts are read again in full.
        verdicts = self._detector.detect_many(
            tally.strongest(), threshold=self._threshold, base_rate=self._base_rate, workers=1
        )
        return environment.get_template("report.html").render(
            name=self._name,
            tally=tally,
            threshold=self._threshold,
            base_rate=self._base_rate,
            rates=self._detector.manifest.get("error_rates"),
            own_threshold=self._detector.threshold,
            histogram=charts.histogram(tally.bars),
            strongest=[(verdict, _spans(verdict)) for verdict in verdicts],
            version=__version__,
            model=self._detector.fingerprint,
            breakdown=self._breakdown,
            groups_counted=GROUPS_COUNTED,
            split=self._split(),
        )

    def _split(self) -> tuple[str | None, list[tuple[str, Share]], Markup] | None:
        """The unit of time, if any, the shares and their chart."""
        if not (self._breakdown and self._tally.total.scored):
            return None
        if dated := self._breakdown.periods():
            return *dated, charts.over_time(dated[1])
        groups = self._breakdown.groups()
        return None, groups, charts.by_group(groups)


def _spans(verdict: Verdict) -> list[Span]:
    """The passage that decided, with a little of the text around it."""
    text = verdict.text or ""
    words = [
        (word.start, word.end, word.weight)
        for word in verdict.evidence or ()
        if word.start is not None and word.end is not None
    ]
    strongest = max((weight for *_, weight in words), default=0)
    at = max(0, words[0][0] - _CONTEXT) if words else 0
    spans = [Span("…" * (at > 0))]
    for start, end, weight in words:
        strength = weight / strongest if weight > 0 else 0
        spans += [Span(text[at:start]), Span(text[max(at, start) : end], strength)]
        at = max(at, end)
    return [*spans, Span(text[at : at + _CONTEXT] + "…" * (at + _CONTEXT < len(text)))]


def _percent(share: float) -> str:
    return f"{100 * share:.1f}".removesuffix(".0") + "%"


def _printable(text: str) -> str:
    return _UNPRINTABLE.sub("\ufffd", text)
