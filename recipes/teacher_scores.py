"""Score texts with the teacher, in int8: `python -m recipes.teacher_scores`.

The teacher is too large to keep, so its scores are committed, keyed by text hash: those of the
training texts that have no rating, and those of held-out texts for the model card.
"""

from collections.abc import Iterable
from pathlib import Path

import numpy as np
import torch
from onnx import TensorProto

from deadpan.models.runner import open_session
from deadpan.text.batches import map_texts
from deadpan.text.normalise import join_forms
from deadpan.training.onnx_graph import Graph
from recipes import RUNS, start_log
from recipes.held_out import MIXTURE, TEACHER_HELD_OUT_SCORES, TEST_SETS, held_out, mixture_part
from recipes.mixture import SHARES, TEACHER_SCORES, taught_texts
from recipes.sources import read_csv, short_key, training_rows
from recipes.teacher import Teacher

LONGEST = 128


def int8_network(teacher: Teacher) -> bytes:
    """`Teacher.forward` and a sigmoid, as ONNX."""
    g = Graph(teacher)
    mean = g.op("ReduceMean", g.encoder("pieces", "encoder", teacher.encoder.config)[-1], axes=[1])
    score = g.op("Sigmoid", g.exact_linear(mean, "classifier"))
    typical = (teacher.pieces(text) for text, _ in training_rows("isarcasmeval")[:100])
    samples = [{"pieces": np.array([pieces])} for pieces in typical]
    return g.serialise({"score": (score, TensorProto.FLOAT)}, samples)


def main() -> None:
    """Append the scores that each file lacks."""
    teacher = Teacher()
    teacher.load_state_dict(torch.load(RUNS / "teacher-trusted.pt")["network"])
    session = open_session(int8_network(teacher))

    def score(pieces: object) -> float:
        return float(session.run(None, {"pieces": np.array([pieces])[:, :LONGEST]})[0].item())

    def append(path: Path, keyed: Iterable[tuple[str, str]]) -> None:
        if not path.exists():
            path.write_text("key,score\n", encoding="utf-8")
        known = {row["key"] for row in read_csv(path)}
        todo = {key: text for key, text in sorted(keyed) if key not in known}
        start_log().info("%s: %d texts", path.name, len(todo))
        scores = map_texts(score, map(teacher.pieces, todo.values()), None)
        with path.open("a", encoding="utf-8", buffering=1) as file:
            for key, value in zip(todo, scores, strict=True):
                file.write(f"{key},{value:.3f}\n")

    taught = (text for name in SHARES for text in taught_texts(name))
    append(TEACHER_SCORES, ((text.key, join_forms(text.forms)) for text in taught))
    rows = [row for name in TEST_SETS for row in held_out(name, "test")]
    rows += [row for name in MIXTURE for row in mixture_part(name, "dev")]
    append(TEACHER_HELD_OUT_SCORES, ((short_key(text), text) for text, _ in rows))


if __name__ == "__main__":
    main()
