import numpy as np
import pytest

from deadpan.evaluation.datasets import text_key
from deadpan.replies.tact import CATEGORIES
from deadpan.replies.tact_head import Head

pytest.importorskip("sklearn")
from recipes import tact as recipe


def test_no_test_text_is_trained_on_and_every_category_is_tested():
    taught = {text_key(row.text) for row in recipe.written("train") + recipe.written("dev")}
    test = recipe.written("test")
    assert [row.text for row in test if text_key(row.text) in taught] == []
    assert {row.label for row in test} == {*CATEGORIES, recipe.EVERYDAY}


def test_the_bundled_head_has_the_recipes_cues():
    assert Head.read().cues.patterns == recipe.cues().patterns


def test_the_threshold_leans_towards_declining():
    spread = np.random.default_rng(0).normal(size=500)
    scores = np.concatenate([spread + 1.5, -spread - 1.5])
    assert -1 < recipe.choose_threshold(scores, [True] * 500 + [False] * 500) < -0.2
