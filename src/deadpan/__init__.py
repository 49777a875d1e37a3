"""Finds sarcasm and says why; writes sarcastic replies and explains them.

The names exported here are the public interface. Submodules may change between releases.
"""

from deadpan import telemetry  # noqa: F401 - must come before onnxruntime
from deadpan.commonsense.model import Commonsense
from deadpan.commonsense.relations import Inferences
from deadpan.detection.detector import Detector
from deadpan.detection.verdict import Evidence, Verdict
from deadpan.errors import DeadpanError
from deadpan.replies.responder import Responder
from deadpan.replies.results import Replies, Reply

__version__ = "0.1.0"
__all__ = [
    "Commonsense",
    "DeadpanError",
    "Detector",
    "Evidence",
    "Inferences",
    "Replies",
    "Reply",
    "Responder",
    "Verdict",
]
