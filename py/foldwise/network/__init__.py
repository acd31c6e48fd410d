"""The TabICLv2 network: checkpoints, weight layout and ONNX graphs."""
