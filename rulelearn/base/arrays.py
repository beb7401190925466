"""Names for the kinds of array that pass between the packages."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

Array = NDArray[Any]
Codes = NDArray[np.signedinteger[Any]]
Mask = NDArray[np.bool_]
Floats = NDArray[np.float64]
"""A numpy array of floats."""
Bits = NDArray[np.uint64]
