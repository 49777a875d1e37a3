"""Running an ONNX network so that a text's result depends on that text alone.

The int8 scales are fixed, only texts of one length share a call, and a call has one thread. Cores
are filled by making calls from several threads.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from deadpan.models.folder import NETWORK, TOKENIZER, ModelFolder
from deadpan.text.pieces import Pieces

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
    """A folder's network and tokenizer."""

    def __init__(self, folder: ModelFolder) -> None:
        self._pieces = Pieces(Tokenizer.from_buffer(folder.read(TOKENIZER)))
        self._session = open_session(folder.read(NETWORK))
        self._inputs = [given.name for given in self._session.get_inputs()]

    def run(
        self, texts: Sequence[Sequence[str]], outputs: Sequence[str]
    ) -> list[tuple[NDArray[Any], ...]]:
        """The named outputs for each text's word forms."""
        encoded = [self._pieces.encode(forms) for forms in texts]
        places = defaultdict(list)
        for place, (ids, _) in enumerate(encoded):
            places[len(ids)].append(place)
        results: dict[int, tuple[NDArray[Any], ...]] = {}
        for length, alike in places.items():
            calls = min(len(alike), -(-length * len(alike) // _PIECES_PER_CALL))
            for batch in (alike[first::calls] for first in range(calls)):
                arrays = (np.array([encoded[place][i] for place in batch], "int64") for i in (0, 1))
                found = self._session.run(outputs, dict(zip(self._inputs, arrays, strict=False)))
                results.update(zip(batch, zip(*found, strict=True), strict=True))
        return [results[place] for place in range(len(texts))]
