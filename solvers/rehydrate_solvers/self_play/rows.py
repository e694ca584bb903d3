"""A row of 64 weights or activations as one vector. Sums keep one order on every processor."""

from typing import Any

import numba
from llvmlite import ir  # type: ignore[import-untyped]
from numba.core import cgutils
from numba.extending import intrinsic

from rehydrate_solvers.support.vectors import Vector, accessors

WIDTH = 64
ROW = Vector(ir.FloatType(), WIDTH)
load, store, every = accessors(ROW)


@intrinsic
def square_root(typing: Any, numbers: Any) -> Any:
    def emit(context: Any, build: Any, _: Any, args: Any) -> Any:
        kind = ir.FunctionType(ROW.layout, [ROW.layout])
        root = cgutils.get_or_insert_function(build.module, kind, f"llvm.sqrt.v{WIDTH}f32")
        return build.call(root, args)

    return ROW(ROW), emit


@intrinsic
def total(typing: Any, numbers: Any) -> Any:
    def emit(context: Any, build: Any, _: Any, args: Any) -> Any:
        sums, half = args[0], WIDTH // 2
        while half:
            lanes = ir.VectorType(cgutils.int32_t, half)
            low, high = (lanes(list(range(first, first + half))) for first in (0, half))
            sums = build.fadd(*(build.shuffle_vector(sums, sums, part) for part in (low, high)))
            half //= 2
        return build.extract_element(sums, cgutils.int32_t(0))

    return numba.float32(ROW), emit


@intrinsic
def positive_lanes(typing: Any, numbers: Any) -> Any:
    """A bit for each."""

    def emit(context: Any, build: Any, _: Any, args: Any) -> Any:
        return build.bitcast(build.fcmp_ordered(">", args[0], ROW.layout(None)), ir.IntType(WIDTH))

    return numba.int64(ROW), emit
