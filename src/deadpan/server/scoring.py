"""One column of a dropped table: scored a step at a time, reviewed, and scored again once taught.

The page asks for each step, so closing it stops the work, and a shutdown has little to wait for.
The labels live in the browser, and come with each request that needs them.
"""

import hashlib
import shutil
from collections.abc import Iterator, Sequence
from pathlib import Path

from deadpan.analysis.estimates import precision_and_recall, true_rate
from deadpan.analysis.labels import Label
from deadpan.analysis.review import Review
from deadpan.detection.detector import Detector
from deadpan.errors import DeadpanError
from deadpan.server.scores import Outcome, Scores
from deadpan.tables.cells import cell_text, json_text
from deadpan.tables.job import text_of
from deadpan.tables.table import Table
from deadpan.training.labelled import examples_of
from deadpan.training.refit import refit

_STEP_CHARACTERS = 100_000
_ASKED_AHEAD = 5


class Scoring:
    """Only this file is ever scored by a model that its labels taught.

    Attributes:
        digest: a hash of the texts, under which the browser keeps their labels.
        taught: whether `detector` has learnt from the labels.
        lesson: what came of the last teaching.
    """

    _texts: Iterator[object]
    _taken: list[object]

    def __init__(self, table: Table, column: int, detector: Detector, folder: Path) -> None:
        self.table, self.column, self._folder = table, column, folder
        digest = hashlib.sha256()
        for row in table.rows():
            digest.update(json_text(cell_text(row[column])).encode("utf-8", "surrogatepass"))
        self.digest = digest.hexdigest()
        self.taught, self.lesson = False, ""
        self._first_probabilities: list[float | None] = []
        self._closed = False
        self._untaught = detector
        self._begin(detector)

    def state(self) -> dict[str, object]:
        """What the page needs to take up where it was."""
        return {
            "column": self.column,
            "done": self.scores.count,
            "threshold": self.detector.threshold,
            "digest": self.digest,
            "taught": self.taught,
            "lesson": self.lesson,
        }

    def take(self, count: int) -> list[object]:
        """The next texts. They stay the next until their results are kept."""
        characters = sum(len(str(text)) for text in self._taken)
        while len(self._taken) < count and characters < _STEP_CHARACTERS:
            try:
                self._taken.append(next(self._texts))
            except StopIteration:
                break
            characters += len(str(self._taken[-1]))
        return self._taken

    def keep(self, results: list[Outcome]) -> None:
        """Save the results for the texts last taken."""
        self.scores.add(results)
        self._taken = []
        if len(self._first_probabilities) < self.scores.count:
            self._first_probabilities += [result.unflagged["probability"] for result in results]

    def require_finished(self) -> None:
        """Refuse what needs every row's result."""
        if self.scores.count != self.table.count:
            raise DeadpanError(f"{self.table.name} is not scored yet. Wait for the last row.")

    def with_texts(self, labels: Sequence[Label]) -> list[Label]:
        """The browser keeps no text, so each label gets its row's."""
        self.require_finished()
        if not all(1 <= label.row <= self.scores.count for label in labels):
            raise DeadpanError("These labels are of another file. Forget them, and start again.")
        return [label._replace(text=self.scores.row(label.row)[0]) for label in labels]

    def review(self, answered: Sequence[Label], threshold: float) -> dict[str, object]:
        """What the labels say so far, and the next rows to ask about, as labels yet to be given.

        The sample is drawn from the first model's scores, so teaching leaves it as it was.
        """
        labels = self.with_texts(answered)
        reaches = (self.scores.row(label.row)[1] for label in labels)
        flagged = [reach is not None and reach >= threshold for reach in reaches]
        precision, recall = precision_and_recall(labels, flagged)
        figures = {"rate": true_rate(labels), "precision": precision, "recall": recall}
        try:
            review = Review(self._first_probabilities, labels)
        except DeadpanError:
            return figures | {"upcoming": [], "other_model": True}
        upcoming = review.upcoming(_ASKED_AHEAD)
        for row in upcoming:
            review.answer(row, self.scores.row(row)[0], None)
        asked = [label._asdict() for label in review.labels if label.row in upcoming]
        for label in asked:
            del label["context"]  # the page scores a file without one
        return figures | {"upcoming": asked, "other_model": False}

    def teach(self, labels: Sequence[Label]) -> None:
        """Refit the service's model, and begin again if that changes the scores."""
        folder = self._folder / "model"
        try:
            examples = examples_of(self.with_texts(labels))
            result = refit(
                examples, folder, base=self._untaught.folder, on_text=self._stop_if_closed
            )
            if result.improved or self.taught:
                detector = Detector.load(folder) if result.improved else self._untaught
                self.scores.close()
                self._begin(detector)
            self.taught, self.lesson = result.improved, result.summary()
        finally:
            shutil.rmtree(folder, ignore_errors=True)

    def close(self) -> None:
        """Let go of the table and the results."""
        self._closed = True
        self._texts = iter(())
        self.scores.close()

    def _begin(self, detector: Detector) -> None:
        self.detector = detector
        self.scores = Scores(self._folder / "scores.sqlite")
        self._texts = (text_of(row[self.column]) for row in self.table.rows())
        self._taken = []

    def _stop_if_closed(self) -> None:
        if self._closed:
            raise DeadpanError("The file was closed. Choose it again.")
