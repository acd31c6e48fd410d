"""The CPython host: files, the command line, onnxruntime, the model store and Chrome."""
