"""One module per command: its Python function, its options and how it prints."""
