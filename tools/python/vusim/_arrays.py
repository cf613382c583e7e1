"""Arrays as users have them, to and from the dense little-endian ones of the simulator."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._records import input_error

_NUMPY_TYPES = {
    "f16": "f2",
    "f32": "f4",
    "i8": "i1",
    "u8": "u1",
    "i16": "i2",
    "u16": "u2",
    "i32": "i4",
    "u32": "u4",
    "i64": "i8",
}
_TYPE_NAMES = {code: name for name, code in _NUMPY_TYPES.items()} | {"b1": "u8"}
_TYPES = _native.Type.__members__

_DLPACK_CPU = (1, 3)  # ordinary and pinned memory
_DLPACK_BFLOAT = 4
_DLPACK_KINDS = {0: "i", 1: "u", 2: "f", _DLPACK_BFLOAT: "u", 5: "c", 6: "b"}


def type_name(dtype: np.dtype[Any]) -> str | None:
    """What programs call it: "f16". None if no buffer holds it."""
    # The name costs more than all the rest of an argument, and only bfloat16 needs it.
    if dtype.kind == "V" and dtype.name == "bfloat16":
        return "bf16"
    return _TYPE_NAMES.get(f"{dtype.kind}{dtype.itemsize}")


def is_array(value: object) -> bool:
    return isinstance(value, np.ndarray) or hasattr(value, "__dlpack__")


@dataclass
class _Borrowed:
    """Shows NumPy the memory of a DLPack tensor. Its own `from_dlpack` refuses bfloat16."""

    capsule: object
    __array_interface__: dict[str, Any]


@dataclass(frozen=True)
class View:
    """The caller's own memory. NumPy has no bfloat16, so those elements are seen as their bits."""

    name: str
    elements: NDArray[Any]
    is_bf16: bool = False

    @staticmethod
    def of(name: str, value: Any) -> "View":
        if isinstance(value, np.ma.MaskedArray):
            raise input_error(f"{name} is a masked array", "say what its gaps hold, with filled()")
        if isinstance(value, np.ndarray):
            is_bf16 = type_name(value.dtype) == "bf16"
            bits = np.dtype(np.uint16).newbyteorder(value.dtype.byteorder) if is_bf16 else None
            return View(name, np.asarray(value if bits is None else value.view(bits)), is_bf16)
        if hasattr(value, "__dlpack__"):
            return View._of_dlpack(name, value)
        raise input_error(
            f"{name} is a {type(value).__name__}, and no array",
            "give a NumPy array or a tensor, as in numpy.array(values, numpy.float32)",
        )

    @staticmethod
    def _of_dlpack(name: str, tensor: Any) -> "View":
        try:
            if tensor.__dlpack_device__()[0] not in _DLPACK_CPU:
                raise BufferError("it is on a device")
            # PyTorch exports no tensor that has a gradient; the detached one has the same memory.
            capsule = (tensor.detach() if hasattr(tensor, "detach") else tensor).__dlpack__()
            address, code, bits, shape, strides = _native.describe_dlpack(capsule)
            if code not in _DLPACK_KINDS or bits % 8 != 0:
                raise BufferError("no buffer holds its type")
        except (BufferError, RuntimeError, TypeError, ValueError) as error:
            raise input_error(
                f"{name} cannot be read: {error}", "give a dense tensor in the host's memory"
            ) from None
        dtype = np.dtype(f"{_DLPACK_KINDS[code]}{bits // 8}")
        if 0 in shape:  # it may have no address
            return View(name, np.empty(shape, dtype), code == _DLPACK_BFLOAT)
        interface = {
            "version": 3,
            "data": (address, False),
            "typestr": dtype.str,
            "shape": tuple(shape),
            "strides": tuple(step * dtype.itemsize for step in strides) if strides else None,
        }
        return View(name, np.asarray(_Borrowed(capsule, interface)), code == _DLPACK_BFLOAT)

    def dense(self) -> "View":
        """The same memory if it will do, and otherwise a copy."""
        dtype = self.elements.dtype
        if not self.is_bf16 and type_name(dtype) is None:
            raise input_error(
                f"{self.name} is an array of {dtype.name}, which no buffer holds",
                f"convert it with astype; the types are {', '.join(_TYPES)}",
            )
        elements = np.ascontiguousarray(self.elements, dtype.newbyteorder("="))
        return View(self.name, elements, self.is_bf16)

    def span(self) -> tuple[_native.Type, tuple[int, ...], int]:
        """Of a dense view."""
        name = "bf16" if self.is_bf16 else type_name(self.elements.dtype)
        return _TYPES[str(name)], self.elements.shape, self.address

    @property
    def address(self) -> int:
        return int(self.elements.__array_interface__["data"][0])

    def is_same(self, other: "View") -> bool:
        """They have the same elements in the same order."""
        ours, theirs = self.elements, other.elements
        return (
            (self.address, ours.dtype, ours.size) == (other.address, theirs.dtype, theirs.size)
            and self.is_bf16 == other.is_bf16
            and (
                (ours.flags.c_contiguous and theirs.flags.c_contiguous)
                or (ours.shape, ours.strides) == (theirs.shape, theirs.strides)
            )
        )

    def store(self, array: _native.Array) -> None:
        values = np.frombuffer(array, self.elements.dtype.newbyteorder("="))
        np.copyto(self.elements, values.reshape(self.elements.shape))

    def numbers(self) -> NDArray[Any]:
        return _widened(self.elements) if self.is_bf16 else self.elements


def _widened(bf16_bits: NDArray[Any]) -> NDArray[np.float32]:
    return np.asarray(bf16_bits.astype(np.uint32) << np.uint32(16)).view(np.float32)


def to_numpy(array: _native.Array) -> NDArray[Any]:
    """Without ml_dtypes, bf16 comes as float32, which holds it exactly."""
    if array.type.name != "bf16":
        return np.frombuffer(array, _NUMPY_TYPES[array.type.name]).reshape(array.shape)
    bits = np.frombuffer(array, np.uint16).reshape(array.shape)
    try:
        import ml_dtypes
    except ImportError:
        return _widened(bits)
    return bits.view(ml_dtypes.bfloat16)
