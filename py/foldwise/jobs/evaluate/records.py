"""Saved work as text: a SHA-256, a line break, and JSON with arrays in base64. Nothing in it can run."""

import base64
import hashlib
import json

import numpy as np

Fields = dict[str, object]


def encode(address: str, fields: Fields) -> str:
    """The checksum covers `address`, so a record that is moved to another run or name is void."""
    body = json.dumps(fields, default=_from_array)
    return f"{_checksum(address, body)}\n{body}"


def decode(address: str, record: str) -> Fields | None:
    """None if the record is torn or was changed."""
    checksum, _, body = record.partition("\n")
    if checksum != _checksum(address, body):
        return None
    fields: Fields = json.loads(body, object_hook=_to_array)
    return fields


def _checksum(address: str, body: str) -> str:
    digest = hashlib.sha256(f"{address}\n".encode())
    digest.update(body.encode(errors="replace"))
    return digest.hexdigest()


def _from_array(array: np.ndarray) -> Fields:
    return {"shape": array.shape, "float64": base64.b64encode(array.astype("<f8").tobytes()).decode()}


def _to_array(fields: Fields) -> Fields | np.ndarray:
    match fields:
        case {"shape": list(shape), "float64": str(numbers)}:
            return np.frombuffer(base64.b64decode(numbers), "<f8").reshape(shape)
    return fields
