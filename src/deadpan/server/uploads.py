"""The files that the service holds for its pages: who can reach each, and for how long."""

import asyncio
import secrets
from collections.abc import AsyncIterator
from contextlib import ExitStack, asynccontextmanager
from dataclasses import dataclass, field

from fastapi import HTTPException

from deadpan.errors import DeadpanError
from deadpan.server.limits import Limits
from deadpan.server.upload import Upload, for_the_page


@dataclass
class _Place:
    upload: Upload
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    expiry: asyncio.TimerHandle | None = None
    left: bool = False


class Uploads:
    """Each file is held under a token that only its sender knows.

    It outlives its page, since a reload looks just like a closed tab. But once the page has left,
    the file gives way to a new one if there is no other room.
    """

    def __init__(self, limits: Limits) -> None:
        self._limits = limits
        self._places: dict[str, _Place] = {}

    def add(self, name: str) -> str:
        """The token of a new, empty upload."""
        if len(self._places) >= self._limits.files:
            left = [token for token, place in self._places.items() if place.left]
            if not left:
                raise HTTPException(
                    503,
                    f"The service already holds {self._limits.files} files. Close another tab of "
                    "this page, or try again later.",
                    {"Retry-After": "60"},
                )
            self.drop(left[0])
        token = secrets.token_urlsafe()
        self._places[token] = _Place(Upload(name, self._limits))
        return token

    @asynccontextmanager
    async def using(self, token: str, *, leaving: bool = False) -> AsyncIterator[Upload]:
        """The upload, to one request at a time. It expires some time after its last use."""
        async with self._find(token).lock:
            place = self._find(token)
            place.left = False
            if place.expiry:
                place.expiry.cancel()
            try:
                yield place.upload
            except DeadpanError as error:
                raise HTTPException(422, for_the_page(str(error))) from error
            finally:
                if token in self._places:
                    place.left = leaving
                    loop = asyncio.get_running_loop()
                    place.expiry = loop.call_later(self._limits.file_seconds, self.drop, token)

    def drop(self, token: str) -> None:
        """Delete an upload, unless it is gone already."""
        if place := self._places.pop(token, None):
            if place.expiry:
                place.expiry.cancel()
            place.upload.close()

    def close(self) -> None:
        """Delete them all."""
        with ExitStack() as stack:  # even if one fails
            for token in self._places:
                stack.callback(self.drop, token)

    def _find(self, token: str) -> _Place:
        if token not in self._places:
            raise HTTPException(
                404,
                "The service no longer holds this file. Choose it and score it again. Any labels "
                "that you gave are safe in this browser, and will come back with it.",
            )
        return self._places[token]
