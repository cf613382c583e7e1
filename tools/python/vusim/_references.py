"""Python functions in the place of `.expect`."""

import inspect
from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from . import _native
from ._arrays import View, is_array, to_numpy
from ._records import input_error


def _param_value(text: str) -> int | float | str:
    """A type stays its name."""
    try:
        return int(text)
    except ValueError:
        try:
            return float(text)
        except ValueError:
            return text


def _squeezed(shape: tuple[int, ...] | list[int]) -> list[int]:
    return [length for length in shape if length != 1]


class Reference:
    """Calls a function with the inputs and the parameters that it names."""

    def __init__(self, function: Callable[..., Any]) -> None:
        self.function = function
        own_name = getattr(function, "__name__", "<lambda>")
        self.name = "the reference" if own_name == "<lambda>" else f"{own_name}()"
        try:
            self.parameters = list(inspect.signature(function).parameters.values())
        except (TypeError, ValueError):
            raise input_error(
                f"the reference {function!r} is no function with named parameters",
                "name the inputs that it takes, as in lambda x: numpy.exp(x)",
            ) from None

    def __call__(
        self,
        params: dict[str, str],
        inputs: dict[str, _native.Array],
        buffer: str,
        shape: list[int],
    ) -> NDArray[np.float64]:
        known: dict[str, Any] = {name: _param_value(text) for name, text in params.items()}
        known |= {name: to_numpy(array) for name, array in inputs.items()}
        result = self.function(**self._chosen(known))
        values = View.of(self.name, result).numbers() if is_array(result) else np.asarray(result)
        if not np.can_cast(values.dtype, np.float64, "same_kind"):
            found = values.dtype.name if is_array(result) else type(result).__name__
            raise input_error(
                f"{self.name} gave {found} for {buffer}", "return an array of numbers"
            )
        if _squeezed(values.shape) != _squeezed(shape):
            point = "".join(f", {name}={text}" for name, text in params.items())
            raise input_error(
                f"{self.name} gave the shape {list(values.shape)}, but {buffer} has {shape}{point}",
                "return an array of the buffer's shape",
            )
        return np.ascontiguousarray(values, np.float64)

    def _chosen(self, known: dict[str, Any]) -> dict[str, Any]:
        chosen = {}
        for parameter in self.parameters:
            if parameter.kind is parameter.VAR_KEYWORD:
                chosen.update(known)
            elif parameter.name in known and parameter.kind is not parameter.POSITIONAL_ONLY:
                chosen[parameter.name] = known[parameter.name]
            elif parameter.default is parameter.empty:
                raise input_error(
                    f"{self.name} takes {parameter.name}, which is no input and no parameter",
                    f"name its parameters after some of: {', '.join(known)}",
                )
        return chosen
