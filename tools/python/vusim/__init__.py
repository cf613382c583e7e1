"""A simulator of the Ascend 910B vector core: values, hazards and modelled cycles.

    run = vusim.run("sum256/block_whole", inputs={"x": np.ones(256, np.float32)})
    run.ok, run.cycles, run.outputs["z"]

    kernel = vusim.compile("scale.asc")
    kernel.scale(x, y, len(x), cores=4).raise_for_errors()

A wrong program gives a result whose `ok` is false. Bad input raises `Error`.
"""

from ._commands import check, compare, plan, run, tune
from ._kernels import Kernel, Source, compile
from ._native import version as __version__
from ._records import Diagnostic, Error, Record
from ._request import Program
from ._results import Check, Comparison, Plan, Result, Run, Tuning

__all__ = [
    "Check",
    "Comparison",
    "Diagnostic",
    "Error",
    "Kernel",
    "Plan",
    "Program",
    "Record",
    "Result",
    "Run",
    "Source",
    "Tuning",
    "__version__",
    "check",
    "compare",
    "compile",
    "plan",
    "run",
    "tune",
]
