"""Short vectors for kernels. LLVM keeps them in registers, and fits them to the processor's."""

import operator
from typing import Any

import numba
from llvmlite import ir  # type: ignore[import-untyped]
from numba.core import cgutils
from numba.extending import intrinsic, lower_builtin, models, register_model, type_callable


class Vector(numba.types.Type):
    """One number or one truth value for each lane."""

    def __init__(self, element: ir.Type, lanes: int) -> None:
        self.layout = ir.VectorType(element, lanes)
        super().__init__(f"{lanes} lanes of {element}")

    def mask(self) -> "Vector":
        return Vector(ir.IntType(1), self.layout.count)

    def filled(self, build: Any, number: Any) -> Any:
        first = build.insert_element(self.layout(None), number, cgutils.int32_t(0))
        zeros = ir.VectorType(cgutils.int32_t, self.layout.count)(None)
        return build.shuffle_vector(first, first, zeros)


register_model(Vector)(lambda manager, kind: models.PrimitiveModel(manager, kind, kind.layout))


def _define(operation: Any, method: str, *comparison: str) -> None:
    def result(a: Any, b: Any) -> Vector | None:
        return (a.mask() if comparison else a) if isinstance(a, Vector) and a == b else None

    type_callable(operation)(lambda _: result)

    @lower_builtin(operation, Vector, Vector)
    def emit(context: Any, build: Any, _: Any, args: Any) -> Any:
        return getattr(build, method)(*comparison, *args)


_define(operator.add, "fadd")
_define(operator.sub, "fsub")
_define(operator.mul, "fmul")
_define(operator.truediv, "fdiv")
_define(operator.and_, "and_")
_define(operator.lt, "fcmp_ordered", "<")
_define(operator.eq, "fcmp_ordered", "==")


@type_callable(operator.getitem)
def _lane_type(_: Any) -> Any:
    def result(vector: Any, lane: Any) -> Any:
        is_floats = isinstance(vector, Vector) and vector.layout.element == ir.FloatType()
        return numba.float32 if is_floats and isinstance(lane, numba.types.Integer) else None

    return result


@lower_builtin(operator.getitem, Vector, numba.types.Integer)
def _lane(context: Any, build: Any, _: Any, args: Any) -> Any:
    return build.extract_element(*args)


def accessors(kind: Vector) -> tuple[Any, Any, Any]:
    """For 32-bit floats: `load(array, number)`, `store(array, number, vector)`, `every(float)`.

    Vectors are numbered from the start of the array, whatever its shape.
    """

    def address(context: Any, build: Any, array_type: Any, array: Any, number: Any) -> Any:
        data = context.make_array(array_type)(context, build, array).data
        first = build.bitcast(data, kind.layout.as_pointer())
        return build.gep(first, [number], source_etype=kind.layout)

    @intrinsic
    def load(typing: Any, array: Any, number: Any) -> Any:
        def emit(context: Any, build: Any, _: Any, args: Any) -> Any:
            return build.load(address(context, build, array, *args), align=4, typ=kind.layout)

        return kind(array, numba.int64), emit

    @intrinsic
    def store(typing: Any, array: Any, number: Any, vector: Any) -> Any:
        def emit(context: Any, build: Any, _: Any, args: Any) -> Any:
            build.store(args[2], address(context, build, array, *args[:2]), align=4)
            return context.get_dummy_value()

        return numba.void(array, numba.int64, kind), emit

    @intrinsic
    def every(typing: Any, number: Any) -> Any:
        return kind(numba.float32), lambda context, build, _, args: kind.filled(build, args[0])

    return load, store, every


@intrinsic
def where(typing: Any, mask: Any, chosen: Any, other: Any) -> Any:
    return chosen(mask, chosen, chosen), lambda context, build, _, args: build.select(*args)


@intrinsic(prefer_literal=True)
def scratch(typing: Any, like: Any, length: Any) -> Any:
    """Room on the stack for a constant number of values like this one."""
    kind = numba.types.unliteral(like)

    def emit(context: Any, build: Any, _: Any, args: Any) -> Any:
        return cgutils.alloca_once(build, context.get_value_type(kind), length.literal_value)

    return numba.types.CPointer(kind)(kind, length), emit
