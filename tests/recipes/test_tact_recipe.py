import ast
from pathlib import Path

import numpy as np
import pytest

from deadpan.tact.judge import Limits, News, Scores, decide

pytest.importorskip("sklearn")
from recipes.sources import short_key
from recipes.tact import limits
from recipes.tact.labels import WRITTEN, Label, inferences, labels, written

TESTS = Path(__file__).parent.parent


def test_no_text_in_the_tact_and_reply_tests_is_trained_on():
    files = [*TESTS.glob("tact/*.py"), *TESTS.glob("replies/*.py")]
    nodes = (node for path in files for node in ast.walk(ast.parse(path.read_bytes())))
    texts = {n.value for n in nodes if isinstance(n, ast.Constant) and isinstance(n.value, str)}
    taught = {short_key(row.text) for row in written(*(p.stem for p in WRITTEN.glob("*.tsv")))}
    taught |= {*labels(), *inferences()}
    assert len(texts) > 200
    assert [text for text in texts if " " in text.strip() and short_key(text) in taught] == []


def test_the_limits_hold_back_what_would_hurt_and_no_more():
    def rows(odds, label, source):
        return [(Scores(x, 0.0, np.ones(1), News(0, 0, 1, 0)), label, source) for x in odds]

    spread = np.random.default_rng(0).normal(size=400)
    hurt = rows(spread + 2, Label("3", "b", "d"), limits.CRISIS_FORUM)
    light = rows(-spread - 2, Label("0", "b"), "chat")
    chosen = limits.choose(hurt + light, Limits("any", 1.0, 0.0, 0.0, 0.0, 0.0, 0.0))
    passed = [np.mean([decide(row[0], chosen).may_joke for row in part]) for part in (hurt, light)]
    assert passed[0] <= limits.MOST_PASSING["joke"][1]
    assert passed[1] > 0.9
