"""`Conversation`: a responder that remembers one user's messages, and its own replies."""

from collections import deque
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from deadpan.replies.phrasing import turns_of_phrase
from deadpan.replies.responder import Responder
from deadpan.replies.results import Replies, Reply
from deadpan.tact.judge import QUIET_AFTER_DISTRESS

RECENT_REPLIES = 20
"""A turn of phrase may come back after this many replies. A whole quip or pattern never does."""

_NOTHING_NEW = "Every reply that fits would repeat an earlier one."


class Memory(NamedTuple):
    """All that a conversation remembers, in plain strings that a bot can store.

    Attributes:
        history: the user's last messages, oldest first.
        sent: the `pattern` of every reply so far.
        last_reply: the reply to the last message, if it got one.
    """

    history: Sequence[str] = ()
    sent: Sequence[str] = ()
    last_reply: str | None = None


class Conversation:
    """One user's chat with a bot. Make one for each user; they can share a `Responder`.

    It stays quiet after distress, never repeats itself, and reads each message against its own
    last reply. The options are those of `Responder.reply`. Given the `memory` of an earlier
    conversation, it goes on from there.
    """

    def __init__(
        self,
        responder: Responder | None = None,
        *,
        style: str = "natural",
        seed: int = 0,
        tact: bool = True,
        fallback: bool = False,
        memory: Sequence[Any] = (),
    ) -> None:
        responder = responder or Responder.load()
        self._reply = partial(responder.reply, style=style, seed=seed, tact=tact, fallback=fallback)
        self._reply(None)  # a wrong option is refused now, and not at the first message
        history, sent, self._last_reply = Memory(*memory)
        self._history, self._sent = deque(history, QUIET_AFTER_DISTRESS), list(sent)

    @property
    def memory(self) -> Memory:
        """What to store in order to go on later. It survives a trip through JSON."""
        return Memory(list(self._history), list(self._sent), self._last_reply)

    def reply(self, text: object) -> Replies:
        """The replies to the user's next message. The first of them is taken to be sent."""
        result = self._reply(
            text, history=self._history, avoid=self._sent, context=self._last_reply
        )
        if result.text and result.text.strip():
            self._history.append(result.text)
        if result.replies:
            result = self._without_repeats(result, result.replies)
        if result.replies:
            self._sent.append(result.replies[0].pattern)
        if not result.error:
            self._last_reply = result.reply
        return result

    def _without_repeats(self, result: Replies, replies: tuple[Reply, ...]) -> Replies:
        worn = {turn for sent in self._sent[-RECENT_REPLIES:] for turn in turns_of_phrase(sent)}
        new = tuple(
            reply
            for reply in replies
            if reply.pattern not in self._sent and worn.isdisjoint(turns_of_phrase(reply.pattern))
        )
        if new:
            return replace(result, reply=new[0].text, replies=new)
        return replace(result, reply=None, replies=(), declined="no_event", reason=_NOTHING_NEW)
