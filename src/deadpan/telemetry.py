"""Switches off the usage reports of Deadpan's dependencies. The package imports this first.

onnxruntime uploads events and stores a device id, and the model hub's client describes the
machine and its transfers. Each reads its switch once, when it is first imported.
"""

import os

os.environ["ORT_DISABLE_TELEMETRY"] = "1"
os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"
