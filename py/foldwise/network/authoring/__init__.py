"""ONNX graph authoring. It imports `onnx`, so it runs only on the desktop."""
