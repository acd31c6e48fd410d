"""Saved work as text: a SHA-256, a line break, and JSON with arrays in base64. Nothing in it can run."""

import base64
import hashlib
import json

import numpy as np

from foldwise.aliases import Json


def encode(address: str, fields: Json) -> str:
    """The checksum covers `address`, so a record that is moved to another run or name is void."""
    body = json.dumps(fields, default=_from_array)
    return f"{_checksum(address, body)}\n{body}"


def decode(address: str, record: str) -> Json | None:
    """None if the record is torn or was changed."""
    checksum, _, body = record.partition("\n")
    if checksum != _checksum(address, body):
        return None
    fields: Json = json.loads(body, object_hook=_to_array)
    return fields


def _checksum(address: str, body: str) -> str:
    digest = hashlib.sha256(f"{address}\n".encode())
    digest.update(body.encode(errors="replace"))
    return digest.hexdigest()


def _from_array(array: np.ndarray) -> Json:
    return {"shape": array.shape, "float64": base64.b64encode(array.astype("<f8").tobytes()).decode()}


def _to_array(fields: Json) -> Json | np.ndarray:
    if "float64" not in fields:
        return fields
    return np.frombuffer(base64.b64decode(fields["float64"]), "<f8").reshape(fields["shape"])
