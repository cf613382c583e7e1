"""Python's values as the command line writes them."""

import os
from collections.abc import Iterable, Mapping
from typing import Any

import numpy as np

from ._arrays import View, is_array, type_name
from ._records import input_error

_LARGEST_DECIMAL = 2**63 - 1


def _is_several(value: object) -> bool:
    return isinstance(value, Iterable) and not isinstance(value, (str, bytes))


def word(name: str, value: object) -> str:
    """Of one number, type, text or path."""
    if isinstance(value, (str, os.PathLike)):
        text = os.fsdecode(value)
        if "\0" in text:
            raise input_error(f"{name} has a NUL character", "remove it")
        return text
    if isinstance(value, (int, np.integer, np.bool_)):
        return str(int(value))
    if isinstance(value, np.dtype) or (isinstance(value, type) and issubclass(value, np.generic)):
        dtype = np.dtype(value)
        return type_name(dtype) or dtype.name
    if isinstance(value, (float, np.floating)) or (
        isinstance(value, np.generic) and type_name(value.dtype) == "bf16"
    ):
        return repr(float(value))
    raise input_error(f"{name} cannot be a {type(value).__name__}", "give a number or a string")


def words(name: str, value: Any) -> list[str]:
    """Of one value or several. A mapping gives NAME=VALUE for each item."""
    if isinstance(value, Mapping):
        return [f"{key}={word(f'{name}[{key!r}]', item)}" for key, item in value.items()]
    return [word(name, item) for item in (value if _is_several(value) else [value])]


def sweep(name: str, values: Any) -> str:
    """Of what `-D` takes."""
    if isinstance(values, range) and values and values.step > 0:
        return f"{values[0]}:{values[-1]}:{values.step}"
    items = words(name, values.tolist() if isinstance(values, np.ndarray) else values)
    if not items:
        raise input_error(f"{name} has no values", "give at least one")
    return ",".join(items)


def argument(name: str, value: Any) -> str:
    """Of a kernel's argument that is no buffer."""
    if isinstance(value, (bytearray, memoryview)):
        raise input_error(
            f"{name} is a {type(value).__name__}, which may be meant as a buffer or as a struct",
            "give numpy.frombuffer of it for a buffer, or bytes for a struct",
        )
    if isinstance(value, (bytes, np.void)):
        return "u8:" + ",".join(map(str, value.tobytes() if isinstance(value, np.void) else value))
    return _field(name, value)


def _field(name: str, value: Any) -> str:
    if value is None:
        return "null"
    if isinstance(value, Mapping):
        fields = (f"{key}={_field(f'{name}.{key}', item)}" for key, item in value.items())
        return "{" + ", ".join(fields) + "}"
    if is_array(value):  # a struct's array of numbers
        return _field(name, View.of(name, value).numbers().tolist())
    if _is_several(value):
        items = list(value)
        if any(map(is_array, items)):
            raise input_error(f"{name} is a list of arrays", "give each a parameter of its own")
        return "{" + ", ".join(_field(name, item) for item in items) + "}"
    if isinstance(value, (int, np.integer)) and int(value) > _LARGEST_DECIMAL:
        return hex(value)
    return word(name, value)
