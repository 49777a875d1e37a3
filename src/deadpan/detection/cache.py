"""Reading each distinct passage once: exports repeat the same few messages many times."""

import threading
from collections.abc import Callable, Iterable, Sequence

from cachetools import LRUCache

from deadpan.detection.reader import Excerpt, NetworkOutput

NetworkOutputs = dict[Excerpt, NetworkOutput]

_KEPT = 4096


class OutputCache:
    """The outputs of the most recent passages. Thread-safe."""

    def __init__(self, read_many: Callable[[Sequence[Excerpt]], list[NetworkOutput]]) -> None:
        self._read_many = read_many
        self._kept: LRUCache[Excerpt, NetworkOutput] = LRUCache(_KEPT)
        self._lock = threading.Lock()

    def read(self, excerpts: Iterable[Excerpt]) -> NetworkOutputs:
        """The output of each excerpt."""
        keys = dict.fromkeys(excerpts)
        with self._lock:
            known = {key: self._kept[key] for key in keys if key in self._kept}
        missing = [key for key in keys if key not in known]
        new = dict(zip(missing, self._read_many(missing), strict=True))
        with self._lock:
            self._kept.update(new)
        return known | new
