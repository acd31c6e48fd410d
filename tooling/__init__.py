"""The steps behind build.py. But for the wheel's hook and `offline`, they use the standard library alone."""
