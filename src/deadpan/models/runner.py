"""Running an ONNX network on one text at a time.

Dynamic int8 picks its scales from the whole input, so in a batch a text's result would depend on
its neighbours. One text per call, on one thread, makes it depend on that text alone; cores are
filled by making calls from several threads.
"""

from collections.abc import Sequence
from typing import Any

import numpy as np
import onnxruntime
from numpy.typing import NDArray
from tokenizers import Tokenizer

from deadpan.models.folder import NETWORK, TOKENIZER, ModelFolder
from deadpan.text.pieces import Pieces


def open_session(network: bytes) -> onnxruntime.InferenceSession:
    """A single-threaded session, safe to call from many threads at once."""
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = options.inter_op_num_threads = 1
    options.enable_mem_pattern = False  # it would keep a plan for every input length
    return onnxruntime.InferenceSession(network, options, providers=["CPUExecutionProvider"])


class Runner:
    """A folder's network and tokenizer."""

    def __init__(self, folder: ModelFolder) -> None:
        self._pieces = Pieces(Tokenizer.from_buffer(folder.read(TOKENIZER)))
        self._session = open_session(folder.read(NETWORK))
        self._needs_owners = len(self._session.get_inputs()) > 1

    def run(self, forms: Sequence[str], outputs: Sequence[str]) -> list[NDArray[Any]]:
        """The named outputs for one text's word forms."""
        ids, owners = self._pieces.encode(forms)
        inputs = {"pieces": np.array(ids, dtype=np.int64)}
        if self._needs_owners:
            inputs["owners"] = np.array(owners, dtype=np.int64)
        return list(self._session.run(outputs, inputs))
