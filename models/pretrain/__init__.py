"""Pre-training of the compact models on synthetic tables. See models/README.md."""
