"""Ascend C kernels as functions."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

from ._commands import run
from ._records import Error, input_error
from ._request import Request
from ._results import Run


@dataclass(frozen=True)
class Kernel:
    """A function of a `Source`. Calling it is one launch."""

    path: str
    name: str
    parameters: tuple[str, ...]
    options: Mapping[str, Any]

    def __call__(self, /, *values: Any, **keywords: Any) -> Run:
        """Launches the kernel, and stores what it writes in the arrays that it was given.

        An argument, by place or by name, is an array or a tensor for a buffer, a number, None for
        a null pointer, a dict or bytes for a struct, or a string as the command line takes it:
        "f16[16, 64]" is a new buffer, which comes back in `outputs`.

        Other keywords are those of `run`, such as `cores`, `tiling_key`, `expect` and `reference`.
        """
        if len(values) > len(self.parameters):
            raise self._misuse(f"takes {len(self.parameters)} arguments, not {len(values)}")
        arguments = dict(zip(self.parameters, values, strict=False))
        for name in self.parameters[len(values) :]:
            if name not in keywords:
                raise self._misuse(f"has no value for {name}")
            arguments[name] = keywords.pop(name)
        return run(self.path, kernel=self.name, arguments=arguments, **{**self.options, **keywords})

    def _misuse(self, problem: str) -> Error:
        return input_error(f"{self.name} {problem}", f"call {self!r}")

    def __repr__(self) -> str:
        return f"{self.name}({', '.join(self.parameters)})"


class Source:
    """A compiled Ascend C source. Its kernels are its attributes.

    Any other function, or an instance of a template, is an item: `source["sum<float>"]`.
    """

    def __init__(self, path: str | os.PathLike[str], options: Mapping[str, Any]) -> None:
        # It stays the same source when the working folder changes.
        self._path = os.path.abspath(path) if os.path.exists(path) else os.fspath(path)
        self._options = dict(options)
        self._kernels = self._compile(None)

    def _compile(self, function: str | None) -> dict[str, Kernel]:
        request = Request("kernels")
        request.add_programs([self._path])
        request.add_options({**self._options, "kernel": function})
        found = request.send().document.kernels
        return {
            name: Kernel(self._path, name, tuple(parameters), self._options)
            for name, parameters in found.items()
        }

    def __getitem__(self, function: str) -> Kernel:
        if function not in self._kernels:
            self._kernels[function] = self._compile(function)[function]
        return self._kernels[function]

    def __getattr__(self, name: str) -> Kernel:
        if name.startswith("__") or "_kernels" not in vars(self):
            raise AttributeError(name)
        if name not in self._kernels:
            raise AttributeError(
                f"{self!r} has no kernel {name!r}; an instance of a template, or another "
                f"function, is an item, as in source['{name}<float>']"
            )
        return self._kernels[name]

    def __dir__(self) -> Iterable[str]:
        return [*super().__dir__(), *self._kernels]

    def __repr__(self) -> str:
        return f"<vusim.Source {self._path}: {', '.join(map(repr, self._kernels.values()))}>"


def compile(
    source: str | os.PathLike[str], *, defines: Mapping[str, Any] | None = None, **options: Any
) -> Source:
    """Compiles an Ascend C source, or finds it in the user's cache. A C++ error raises `Error`.

    defines: C++ macros.
    options: `include_dirs`, `include`, `tiling`, `tiling_struct` and `vendor_library`, as for
        `vusim cc`; and defaults for the launches' `cores`, `tiling_key` and `expect`.

    A launch after the source has changed compiles it again.
    """
    return Source(source, {"defines": defines, **options})
