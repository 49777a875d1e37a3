"""Reading each distinct passage once: exports repeat the same few messages many times."""

import threading
from collections.abc import Callable, Iterable, Sequence

from cachetools import LRUCache

from deadpan.detection.reader import Reading
from deadpan.text.windows import Passage

Forms = tuple[str, ...]
Readings = dict[Forms, Reading]

_KEPT = 4096


def key_of(passage: Passage) -> Forms:
    """All that a network sees of a passage."""
    return tuple([word.form for word in passage])


class ReadingCache:
    """The readings of the most recent passages. Thread-safe."""

    def __init__(self, read_many: Callable[[Sequence[Forms]], list[Reading]]) -> None:
        self._read_many = read_many
        self._kept: LRUCache[Forms, Reading] = LRUCache(_KEPT)
        self._lock = threading.Lock()

    def read(self, passages: Iterable[Passage]) -> Readings:
        """The reading of each passage, under its `key_of`."""
        keys = dict.fromkeys(map(key_of, passages))
        with self._lock:
            known = {key: self._kept[key] for key in keys if key in self._kept}
        missing = [key for key in keys if key not in known]
        new = dict(zip(missing, self._read_many(missing), strict=True))
        with self._lock:
            self._kept.update(new)
        return known | new
