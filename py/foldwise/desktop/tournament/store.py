"""Kept predictions: a numpy archive for each table, split and entrant, named by a digest of all three."""

import io
import json
import zlib
from dataclasses import dataclass
from pathlib import Path
from zipfile import BadZipFile

import numpy as np

from foldwise.desktop.files import write_atomically
from foldwise.formats import NewerFormatError, refuse_newer
from foldwise.learners.learner import Prediction

FORMAT = 1
_NOTED = ("seconds", "held_out_seconds", "members", "context_rows", "is_sampled")


@dataclass(frozen=True)
class Store:
    folder: Path

    def get(self, key: str) -> Prediction | None:
        """None if there is none, or only a damaged one."""
        path = self._path(key)
        try:
            with np.load(io.BytesIO(path.read_bytes())) as archive:
                about = json.loads(archive["about"].item())
                refuse_newer(about, FORMAT, str(path))
                columns = about["context_columns"]
                return Prediction(
                    archive["values"],
                    held_out=archive.get("held_out"),
                    context_columns=columns and tuple(columns),
                    **{name: about[name] for name in _NOTED},
                )
        except NewerFormatError:
            raise
        except (OSError, ValueError, KeyError, TypeError, EOFError, RuntimeError, BadZipFile, zlib.error):
            return None

    def put(self, key: str, prediction: Prediction) -> None:
        about = {name: getattr(prediction, name) for name in (*_NOTED, "context_columns")}
        arrays = {"about": np.array(json.dumps({"format": FORMAT, **about})), "values": prediction.values}
        if prediction.held_out is not None:
            arrays["held_out"] = prediction.held_out
        archive = io.BytesIO()
        np.savez(archive, allow_pickle=False, **arrays)
        write_atomically(self._path(key), archive.getvalue())

    def remove(self, key: str) -> None:
        self._path(key).unlink(missing_ok=True)

    def _path(self, key: str) -> Path:
        return self.folder / f"{key}.npz"
