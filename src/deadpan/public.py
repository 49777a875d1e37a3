"""The names that `deadpan` exports. It imports this module when one is first used."""

from deadpan.commonsense.model import Commonsense
from deadpan.commonsense.relations import Inferences
from deadpan.detection.detector import Detector
from deadpan.detection.verdict import Evidence, Verdict
from deadpan.errors import DeadpanError
from deadpan.replies.conversation import Conversation
from deadpan.replies.responder import Responder
from deadpan.replies.results import Replies, Reply

__all__ = [
    "Commonsense",
    "Conversation",
    "DeadpanError",
    "Detector",
    "Evidence",
    "Inferences",
    "Replies",
    "Reply",
    "Responder",
    "Verdict",
]
