"""Measuring a detector on labelled texts, and comparing any two methods. See docs/evaluating.md.

The names exported here are public. Submodules may change between releases.
"""

from deadpan.evaluation.measuring import (
    evaluate,
    evaluate_benchmark,
    evaluate_file,
    evaluate_predictions,
)
from deadpan.evaluation.results import Evaluation

__all__ = ["Evaluation", "evaluate", "evaluate_benchmark", "evaluate_file", "evaluate_predictions"]
