"""The commands as functions. Each option of the command line is a keyword."""

import sys
from collections.abc import Iterable, Mapping
from typing import Any, TypeVar

import numpy as np

from . import _words
from ._arrays import View
from ._records import input_error
from ._request import ProgramLike, References, Reply, Request
from ._results import Check, Comparison, Plan, Result, Run, Tuning, send_for_page

_Values = Mapping[str, Any] | None
_Sweep = TypeVar("_Sweep", bound=Result)


def _request(
    command: str,
    programs: ProgramLike | Iterable[ProgramLike],
    params: _Values,
    inputs: _Values,
    options: Mapping[str, Any],
) -> Request:
    request = Request(command)
    request.add_programs(programs)
    request.add_sweep("params", "-D", params)
    request.add_inputs(inputs)
    request.add_options(options)
    return request


def _store(reply: Reply, views: dict[str, View]) -> None:
    """Puts what a kernel wrote into the caller's arrays: into all of them, or into none."""
    written = [view for name, view in views.items() if name in reply.arrays]
    for view in written:
        elements = view.elements
        steps = zip(elements.shape, elements.strides, strict=True)
        if not elements.flags.writeable or any(n > 1 and step == 0 for n, step in steps):
            raise input_error(
                f"the kernel writes {view.name}, which is read-only or broadcast",
                "give it an array of its own, as copy() makes one",
            )
        for other in views.values():
            if other is not view and np.shares_memory(elements, other.elements):
                raise input_error(
                    f"the kernel writes {view.name}, which overlaps {other.name}",
                    "give both the same array, or arrays that lie apart",
                )
    for view in written:
        view.store(reply.arrays[view.name])


def _with_page(kind: type[_Sweep], request: Request) -> _Sweep:
    # A notebook will ask for the page, and should not wait for the whole sweep a second time.
    if "ipykernel" in sys.modules and "--html" not in request.file_options:
        reply, page = send_for_page(request)
        return kind(reply, None, page)
    return kind(request.send(), request.for_later())


def run(
    program: ProgramLike,
    *,
    params: _Values = None,
    inputs: _Values = None,
    arguments: _Values = None,
    reference: References | None = None,
    rtol: float | None = None,
    atol: float | None = None,
    keep: str | Iterable[str] = (),
    **options: Any,
) -> Run:
    """Runs one program: its values, its hazards and its cycles.

    program: a path, a shipped name, a `Program`, or an Ascend C source.
    params: values for its `.param`s.
    inputs: for its buffers, arrays of their type and shape, or paths of data files.
    arguments: for an Ascend C source, the kernel's arguments by name. See `Kernel`.
    reference: a function that gives the only output, or a dict of them by buffer. It is called
        with the inputs and the parameters that it names.
    rtol, atol: how far an element may be from the reference; by default as in PyTorch's
        `assert_close`.
    keep: buffers to return in `outputs` besides the program's own.
    options: those of `vusim run --help`, as in `chip="910b4"`, `max_cycles=400`, `check=False`,
        `allow=["bank-conflict"]` or `set={"KEY": 1}`.
    """
    request = _request("run", [program], params, inputs, options)
    views = request.add_arguments(arguments)
    request.add_references(reference, rtol, atol)
    request.keep = _words.words("keep", keep)
    reply = request.send()
    result = Run(reply, request.for_later())
    _store(reply, views)
    return result


def check(
    programs: ProgramLike | Iterable[ProgramLike],
    *,
    params: _Values = None,
    inputs: _Values = None,
    arguments: _Values = None,
    reference: References | None = None,
    rtol: float | None = None,
    atol: float | None = None,
    **options: Any,
) -> Check:
    """Validates programs at every shape of a sweep, and names the smallest that fails.

    Each of `params` is a value, or several as a list or a range. The rest is as for `run`, with
    the options of `vusim check --help`. No array is written.
    """
    request = _request("check", programs, params, inputs, options)
    request.add_arguments(arguments)
    request.add_references(reference, rtol, atol)
    return Check(request.send(), None)


def compare(
    programs: ProgramLike | Iterable[ProgramLike],
    *,
    params: _Values = None,
    inputs: _Values = None,
    arguments: _Values = None,
    reference: References | None = None,
    rtol: float | None = None,
    atol: float | None = None,
    **options: Any,
) -> Comparison:
    """Ranks programs by cycles on the same data. The arguments are as for `check`."""
    request = _request("compare", programs, params, inputs, options)
    request.add_arguments(arguments)
    request.add_references(reference, rtol, atol)
    return _with_page(Comparison, request)


def tune(
    program: ProgramLike,
    over: Mapping[str, Any],
    *,
    params: _Values = None,
    inputs: _Values = None,
    arguments: _Values = None,
    reference: References | None = None,
    rtol: float | None = None,
    atol: float | None = None,
    **options: Any,
) -> Tuning:
    """Finds the fastest right setting among the values of `over`, at each point of `params`.

    The other arguments are as for `check`.
    """
    request = _request("tune", [program], params, inputs, options)
    request.add_sweep("over", "--over", over)
    request.add_arguments(arguments)
    request.add_references(reference, rtol, atol)
    return _with_page(Tuning, request)


def plan(*what: Any, **options: Any) -> Plan:
    """Finds the fastest correct program for a reduction: `plan("sum", "f32", 4096)`.

    The shape is a length, a range of lengths, or a pair of those for a matrix. The options are
    those of `vusim plan --help`, as in `from_="gm"`, `cores=48` or `emit="ascendc"`.
    """
    request = Request("plan")
    for part in what:
        lengths = part if isinstance(part, tuple) else (part,)
        request.words.append("x".join(_words.sweep("the shape", length) for length in lengths))
    request.add_options(options)
    return _with_page(Plan, request)
