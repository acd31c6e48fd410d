"""The CPython host: files, the command line, onnxruntime, the model store and Chrome."""

import os

# Both libraries report usage to their makers unless told otherwise before they are imported.
os.environ.setdefault("ORT_DISABLE_TELEMETRY", "1")
os.environ.setdefault("HF_HUB_DISABLE_TELEMETRY", "1")
