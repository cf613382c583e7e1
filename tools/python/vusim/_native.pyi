from collections.abc import Callable, Mapping, Sequence
from typing import Any, ClassVar

version: str

class Type:
    __members__: ClassVar[dict[str, Type]]
    name: str

# It is no subclass, but has the buffer protocol, which before Python 3.12 has no type.
class Array(bytearray):
    type: Type
    shape: list[int]

_Span = tuple[Type, Sequence[int], int]
_Function = Callable[[dict[str, str], dict[str, Array], str, list[int]], Any]

def call(
    executable: bytes,
    command: str,
    words: Sequence[bytes],
    options: Sequence[bytes],
    texts: Mapping[str, str],
    inputs: Mapping[str, _Span],
    buffers: Mapping[str, _Span],
    arguments: Mapping[str, str],
    references: Mapping[str, tuple[_Function, float | None, float | None, str]],
    keep: Sequence[str],
    hears_signals: bool,
    /,
) -> tuple[int, str, bytes, dict[str, Array]]: ...
def describe_dlpack(capsule: object, /) -> tuple[int, int, int, list[int], list[int] | None]: ...
