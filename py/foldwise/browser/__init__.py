"""The Pyodide host: the worker's entry points and its backend over the bridge."""
