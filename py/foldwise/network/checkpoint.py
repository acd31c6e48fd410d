"""Read a `torch.save` archive of `{"config", "state_dict"}` without torch and without running its code."""

import io
import pickle
import zipfile
from collections import OrderedDict
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

from foldwise.aliases import Floats32
from foldwise.errors import InputError
from foldwise.network.config import Config

_STORAGE_TYPES = {
    "FloatStorage": "f4",
    "DoubleStorage": "f8",
    "HalfStorage": "f2",
    "BFloat16Storage": "u2",
    # Integer storages are read only so that a step counter saved beside the weights does no harm.
    "LongStorage": "i8",
    "IntStorage": "i4",
    "ByteStorage": "u1",
    "BoolStorage": "?",
}


@dataclass(frozen=True)
class Checkpoint:
    config: Config
    tensors: dict[str, Floats32]


def read_checkpoint(data: bytes) -> Checkpoint:
    try:
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            content = _TensorUnpickler(archive).load()
    except (InputError, MemoryError):
        raise
    # On damaged bytes zipfile, its decompressors and pickle raise a dozen types, in words for programmers.
    except Exception as error:
        raise InputError("it is damaged or cut short, or is no checkpoint at all") from error
    parts = [content.get(key) for key in ("config", "state_dict")] if isinstance(content, dict) else [None]
    if not all(isinstance(part, dict) for part in parts):
        raise InputError('it does not hold a "config" and a "state_dict", as TabICL checkpoints do')
    tensors = {name: _weights(name, tensor) for name, tensor in content["state_dict"].items()}
    return Checkpoint(Config.from_checkpoint(content["config"]), tensors)


def _weights(name: str, tensor: object) -> Floats32:
    if not (isinstance(tensor, np.ndarray) and tensor.dtype.kind == "f" and np.isfinite(tensor).all()):
        raise InputError(f"its entry {name} is not a tensor of finite numbers")
    return np.ascontiguousarray(tensor, dtype=np.float32)


def _rebuild_tensor(
    storage: NDArray[Any], offset: int, shape: tuple[int, ...], strides: tuple[int, ...], *_: object
) -> NDArray[Any]:
    # Unlike as_strided, the constructor refuses a view that reaches outside its storage.
    size = storage.itemsize
    return np.ndarray(shape, storage.dtype, storage, offset * size, [stride * size for stride in strides])


def _rebuild_parameter(tensor: NDArray[Any], *_: object) -> NDArray[Any]:
    return tensor


_CONSTRUCTORS: dict[tuple[str, str], Callable[..., object]] = {
    ("collections", "OrderedDict"): OrderedDict,
    ("torch._utils", "_rebuild_tensor_v2"): _rebuild_tensor,
    ("torch._utils", "_rebuild_parameter"): _rebuild_parameter,
}


class _TensorUnpickler(pickle.Unpickler):
    def __init__(self, archive: zipfile.ZipFile) -> None:
        names = archive.namelist()
        pickles = [name for name in names if name.endswith("/data.pkl")]
        if not pickles:
            raise pickle.UnpicklingError("the archive has no data.pkl")
        super().__init__(io.BytesIO(archive.read(pickles[0])))
        self._archive = archive
        self._prefix = pickles[0].removesuffix("data.pkl")
        marker = f"{self._prefix}byteorder"
        big_endian = marker in names and archive.read(marker) == b"big"
        self._byte_order: Literal["<", ">"] = ">" if big_endian else "<"
        self._storages: dict[str, NDArray[Any]] = {}

    def find_class(self, module: str, name: str) -> Any:
        if module in ("torch", "torch.cuda") and name in _STORAGE_TYPES:
            return name
        if (module, name) in _CONSTRUCTORS:
            return _CONSTRUCTORS[module, name]
        raise InputError(f"it asks to run {module}.{name}, and only plain tensors are loaded")

    def persistent_load(self, reference: tuple[str, str, str, str, int]) -> NDArray[Any]:
        _, storage_type, key, _device, _ = reference
        if key not in self._storages:
            raw = self._archive.read(f"{self._prefix}data/{key}")
            values = np.frombuffer(raw, np.dtype(_STORAGE_TYPES[storage_type]).newbyteorder(self._byte_order))
            if storage_type == "BFloat16Storage":
                values = (values.astype(np.uint32) << 16).view(np.float32)
            self._storages[key] = values
        return self._storages[key]
