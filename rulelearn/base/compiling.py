"""numba's compiler as the kernels use it. Import kernel modules only on first use."""

from collections.abc import Callable
from typing import Any

import numba
import numba.extending

intrinsic: Callable[[Any], Any] = numba.extending.intrinsic


def compiled(function: Callable[..., Any]) -> Callable[..., Any]:
    """Compile on first call, and cache on disk if there is anywhere to write."""
    try:
        return numba.njit(cache=True, nogil=True, error_model="numpy")(function)
    except RuntimeError:
        return numba.njit(nogil=True, error_model="numpy")(function)


@intrinsic
def popcount(_: Any, word: Any) -> Any:
    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.ctpop(arguments[0])

    return numba.int64(numba.uint64), build


@intrinsic
def lowest_bit(_: Any, word: Any) -> Any:
    """The position of the lowest set bit of a word that is not zero."""

    def build(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.cttz(arguments[0], context.get_constant(numba.boolean, True))

    return numba.int64(numba.uint64), build
