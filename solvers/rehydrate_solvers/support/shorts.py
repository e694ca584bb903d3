"""Sixteen 16-bit integers that a kernel works on at once, in one vector register.

They take Python's integer operators lane by lane. A plain integer stands for itself in every
lane, and a comparison gives 1 or 0. LLVM picks the instructions, so any processor runs this.
"""

import operator
from collections.abc import Callable
from typing import Any

import numba
from llvmlite import ir  # type: ignore[import-untyped]
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable

from rehydrate_solvers.support.vectors import Vector

Lanes = Any  # for annotations: they exist only in compiled code

WIDTH = 16
_SHORT, _LONG = ir.IntType(16), ir.IntType(64)
_SHAPE = Vector(_SHORT, WIDTH)
_VECTOR = _SHAPE.layout


class _Lanes(numba.types.Type):
    """Not a `Vector`, whose operators are those of floats."""


_LANES = _Lanes("lanes")
register_model(_Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _as_lanes(context: Any, build: Any, signature: Any, args: Any) -> list[Any]:
    return [
        value
        if kind == _LANES
        else _SHAPE.filled(build, context.cast(build, value, kind, numba.int16))
        for kind, value in zip(signature.args, args, strict=True)
    ]


def _define(operation: Any, emit: Callable[[Any, Any, Any], Any]) -> None:
    def lower(context: Any, build: Any, signature: Any, args: Any) -> Any:
        return emit(build, *_as_lanes(context, build, signature, args))

    type_callable(operation)(lambda _: lambda a, b: _LANES if _LANES in (a, b) else None)
    lower_builtin(operation, _Lanes, _Lanes)(lower)
    for plain in (numba.types.Integer, numba.types.Boolean):
        lower_builtin(operation, _Lanes, plain)(lower)
        lower_builtin(operation, plain, _Lanes)(lower)


def _comparing(sign: str) -> Callable[[Any, Any, Any], Any]:
    return lambda build, a, b: build.zext(build.icmp_signed(sign, a, b), _VECTOR)


for _name in ("add", "sub", "mul", "and_", "or_", "xor"):
    _define(getattr(operator, _name), getattr(ir.IRBuilder, _name))
for _name, _sign in {"eq": "==", "ne": "!=", "lt": "<", "ge": ">="}.items():
    _define(getattr(operator, _name), _comparing(_sign))
_define(operator.lshift, ir.IRBuilder.shl)
_define(operator.rshift, ir.IRBuilder.lshr)


def _call(build: Any, name: str, result: Any, lanes: Any) -> Any:
    kind = ir.FunctionType(result, [lanes.type])
    return build.call(cgutils.get_or_insert_function(build.module, kind, name), [lanes])


def _address(context: Any, build: Any, signature: Any, args: Any) -> Any:
    data = context.make_array(signature.args[0])(context, build, args[0]).data
    return build.gep(build.bitcast(data, _VECTOR.as_pointer()), [args[1]])


@intrinsic
def load(typing: Any, matrix: Any, row: Any) -> Any:
    """A row of a contiguous int16 matrix that is WIDTH wide."""

    def emit(context: Any, build: Any, signature: Any, args: Any) -> Any:
        return build.load(_address(context, build, signature, args), align=2)

    return _LANES(matrix, numba.intp), emit


@intrinsic
def store(typing: Any, matrix: Any, row: Any, lanes: Any) -> Any:
    def emit(context: Any, build: Any, signature: Any, args: Any) -> Any:
        build.store(args[2], _address(context, build, signature, args), align=2)
        return context.get_dummy_value()

    return numba.void(matrix, numba.intp, _LANES), emit


@intrinsic
def numbers(typing: Any) -> Any:
    """Each lane's own number."""
    return _LANES(), lambda *_: _VECTOR(list(range(WIDTH)))


@intrinsic
def following(typing: Any, lanes: Any) -> Any:
    """Each lane gets the next one's value, and the last keeps its own."""
    order = ir.VectorType(cgutils.int32_t, WIDTH)([*range(1, WIDTH), WIDTH - 1])
    return _LANES(_LANES), lambda context, build, _, args: build.shuffle_vector(*args, *args, order)


@intrinsic
def where(typing: Any, test: Any, chosen: Any, otherwise: Any) -> Any:
    def emit(context: Any, build: Any, signature: Any, args: Any) -> Any:
        test, *choices = _as_lanes(context, build, signature, args)
        return build.select(build.icmp_signed("!=", test, _VECTOR(None)), *choices)

    return _LANES(_LANES, chosen, otherwise), emit


@intrinsic
def which(typing: Any, lanes: Any) -> Any:
    """The lanes that are not 0, as the bits of an integer."""

    def emit(context: Any, build: Any, _: Any, args: Any) -> Any:
        flags = build.icmp_signed("!=", args[0], _VECTOR(None))
        bits = build.zext(build.bitcast(flags, _SHORT), _LONG)
        # An empty instruction, to hide where the bits came from. Otherwise LLVM puts them back
        # into a vector one lane at a time.
        return build.asm(ir.FunctionType(_LONG, [_LONG]), "", "=r,0", [bits], side_effect=False)

    return numba.int64(_LANES), emit


@intrinsic
def counts(typing: Any, lanes: Any) -> Any:
    """How many bits are set in each lane."""

    def emit(context: Any, build: Any, _: Any, args: Any) -> Any:
        return _call(build, "llvm.ctpop.v16i16", _VECTOR, *args)

    return _LANES(_LANES), emit


@intrinsic
def largest(typing: Any, lanes: Any) -> Any:
    def emit(context: Any, build: Any, _: Any, args: Any) -> Any:
        return build.sext(_call(build, "llvm.vector.reduce.smax.v16i16", _SHORT, *args), _LONG)

    return numba.int64(_LANES), emit
