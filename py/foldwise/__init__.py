"""Predict a spreadsheet column and see how far to trust the prediction.

    report = foldwise.evaluate("sales.csv", target="won")
    foldwise.predict("sales.csv", target="won", out="filled.xlsx")

Each command is a function here that returns its JSON report. They load on first use, so importing
this package touches no file, network or model, and works in Pyodide too.
"""

from importlib import import_module
from typing import TYPE_CHECKING

from foldwise.errors import FoldwiseError, InputError, UnavailableError
from foldwise.version import __version__

if TYPE_CHECKING:
    from foldwise import metrics, splits
    from foldwise.desktop.commands.audit import audit
    from foldwise.desktop.commands.draw import draw
    from foldwise.desktop.commands.evaluate import evaluate
    from foldwise.desktop.commands.inspect import inspect
    from foldwise.desktop.commands.parity import parity
    from foldwise.desktop.commands.predict import predict
    from foldwise.desktop.commands.runs import clear_runs, list_runs
    from foldwise.desktop.commands.score import score
    from foldwise.desktop.commands.serve import serve
    from foldwise.desktop.commands.split import split
    from foldwise.desktop.commands.tournament import tournament
    from foldwise.desktop.commands.weights import fetch_weights, list_weights, verify_weights
    from foldwise.desktop.estimators import FoldwiseClassifier, FoldwiseRegressor
    from foldwise.table import ReadOptions

__all__ = [
    "FoldwiseClassifier",
    "FoldwiseError",
    "FoldwiseRegressor",
    "InputError",
    "ReadOptions",
    "UnavailableError",
    "__version__",
    "audit",
    "clear_runs",
    "draw",
    "evaluate",
    "fetch_weights",
    "inspect",
    "list_runs",
    "list_weights",
    "metrics",
    "parity",
    "predict",
    "score",
    "serve",
    "split",
    "splits",
    "tournament",
    "verify_weights",
]

_HOMES = {
    "ReadOptions": "table",
    "FoldwiseClassifier": "desktop.estimators",
    "FoldwiseRegressor": "desktop.estimators",
}

# A type checker that saw this would let every misspelt name pass.
if not TYPE_CHECKING:

    def __getattr__(name: str) -> object:
        if name not in __all__:
            raise AttributeError(f"module 'foldwise' has no attribute {name!r}")
        if name in ("metrics", "splits"):
            return import_module(f"foldwise.{name}")
        command = name.rpartition("_")[2] if name.endswith(("_weights", "_runs")) else name
        home = _HOMES.get(name, f"desktop.commands.{command}")
        return getattr(import_module(f"foldwise.{home}"), name)


def __dir__() -> list[str]:
    return __all__
