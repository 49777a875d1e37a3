"""Running an ONNX network so that a text's result depends on that text alone.

Either the int8 scales are fixed and only texts of one length share a call, or each text has a call
of its own. A call has one thread. Cores are filled by making calls from several threads.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from deadpan.models.folder import NETWORK, TOKENIZER, ModelFolder
from deadpan.models.manifest import Manifest
from deadpan.text.pieces import Pieces

Ids = Mapping[str, Sequence[int]]
"""One text as a network's inputs, by name."""

_PIECES_PER_CALL = 256  # more would push the activations out of a core's own cache


def open_session(network: bytes) -> onnxruntime.InferenceSession:
    """A single-threaded session, safe to call from many threads at once."""
    onnxruntime.disable_telemetry_events()  # for Windows, and a program that imported it first
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # it would keep a plan for every input length
    # The graphs are fused by hand, and the higher levels would make them slower.
    options.graph_optimization_level = onnxruntime.GraphOptimizationLevel.ORT_ENABLE_BASIC
    return onnxruntime.InferenceSession(network, options, providers=["CPUExecutionProvider"])


class Runner:
    """A folder's network and tokenizer. `network` stands in for the folder's own."""

    def __init__(self, folder: ModelFolder, network: bytes | None = None) -> None:
        self._alone = folder.checked(Manifest).one_at_a_time
        self.pieces = Pieces(Tokenizer.from_buffer(folder.read(TOKENIZER)))
        self._session = open_session(network or folder.read(NETWORK))
        self._inputs = [given.name for given in self._session.get_inputs()]
        self.outputs = [given.name for given in self._session.get_outputs()]

    def encode(self, forms: Sequence[str], context: Sequence[str] = ()) -> dict[str, list[int]]:
        """The inputs that word forms give."""
        pieces, owners = self.pieces.encode(forms, context)
        return {"pieces": pieces, "owners": owners}

    def run(self, texts: Sequence[Ids], outputs: Sequence[str]) -> list[tuple[NDArray[Any], ...]]:
        """The named outputs for each text."""
        places = defaultdict(list)
        for place, text in enumerate(texts):
            places[tuple(len(text[name]) for name in self._inputs)].append(place)
        results: dict[int, tuple[NDArray[Any], ...]] = {}
        for (length, *_), alike in places.items():
            needed = -(-length * len(alike) // _PIECES_PER_CALL)
            calls = len(alike) if self._alone else min(len(alike), needed)
            for batch in (alike[first::calls] for first in range(calls)):
                feed = {n: np.array([texts[p][n] for p in batch], "int64") for n in self._inputs}
                found = self._session.run(outputs, feed)
                results.update(zip(batch, zip(*found, strict=True), strict=True))
        return [results[place] for place in range(len(texts))]
