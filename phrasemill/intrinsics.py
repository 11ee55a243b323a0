"""What it takes to write a machine operation for Numba in LLVM's terms, which suit any processor."""

from collections.abc import Callable
from typing import Any, cast

from llvmlite import ir
from numba.core import cgutils
from numba.extending import intrinsic

BYTE, WORD = ir.IntType(8), ir.IntType(64)


def operation(typer: Callable[..., Any]) -> Callable[..., int]:
    return cast(Callable[..., int], intrinsic(typer))


def pointer(context: Any, builder: Any, array_type: Any, array: Any, at: Any, kind: Any) -> Any:
    """To the value of this kind that starts at `array[at]`."""
    elements = context.make_array(array_type)(context, builder, array)
    if context.enable_boundscheck:
        covered = context.get_abi_sizeof(kind) * 8 // array_type.dtype.bitwidth
        for index in (at, builder.add(at, WORD(covered - 1))):
            cgutils.do_boundscheck(context, builder, index, elements.nitems)
    return builder.bitcast(builder.gep(elements.data, [at]), kind.as_pointer())


def load(context: Any, builder: Any, array_type: Any, array: Any, at: Any, kind: Any) -> Any:
    return builder.load(pointer(context, builder, array_type, array, at, kind), align=1)


def mask(builder: Any, flags: Any) -> Any:
    return builder.zext(builder.bitcast(flags, ir.IntType(flags.type.count)), WORD)


def spread(builder: Any, value: Any, kind: Any) -> Any:
    first = builder.insert_element(kind(None), builder.trunc(value, kind.element), WORD(0))
    return builder.shuffle_vector(first, first, ir.VectorType(ir.IntType(32), kind.count)(None))
