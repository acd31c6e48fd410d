"""Names for the array and JSON types that cross module boundaries."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Floats = NDArray[np.float64]
Floats32 = NDArray[np.float32]
Codes = NDArray[np.int32]
# Pyodide's default integer has 32 bits, so row positions and counts always name their width.
Ints = NDArray[np.int64]
Mask = NDArray[np.bool_]

Json = dict[str, Any]
