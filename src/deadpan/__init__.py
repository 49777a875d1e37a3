"""Finds sarcasm and says why; writes sarcastic replies and explains them.

The names exported here are the public interface. Submodules may change between releases.
"""

import importlib
from typing import TYPE_CHECKING

from deadpan import telemetry  # noqa: F401 - must come before onnxruntime

__version__ = "0.2.0"

if TYPE_CHECKING:
    from deadpan.public import *  # noqa: F403
else:  # so that the command line is ready for Ctrl-C before the slow imports start

    def __getattr__(name: str) -> object:
        if name[:1].isupper() or name == "__all__":
            public = importlib.import_module("deadpan.public")
            if name in ("__all__", *public.__all__):
                return getattr(public, name)
        raise AttributeError(f"module 'deadpan' has no attribute {name!r}")

    def __dir__() -> list[str]:
        return [*globals(), *__getattr__("__all__")]
