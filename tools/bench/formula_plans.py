#!/usr/bin/env python3
"""How near the plans of common formulas come to their lower bound, from gm on 48 cores.

    formula_plans.py VUSIM [--every N]

It prints a line for each plan, and then the geometric means that docs/planner.md gives.
"""

import argparse
import itertools
import json
import resource
import statistics
import subprocess
from typing import NamedTuple

SHIFTED = "x - max(x, axis=1)"
FORMULAS = {
    "rms_norm": "x / sqrt(mean(x * x, axis=1) + 1e-6) * gamma",
    "layer_norm": "(x - mean(x, axis=1)) / sqrt(var(x, axis=1) + 1e-5) * gamma + beta",
    "softmax": f"exp({SHIFTED}) / sum(exp({SHIFTED}), axis=1)",
    "log_softmax": f"{SHIFTED} - log(sum(exp({SHIFTED}), axis=1))",
    "absolute_maximum": "max(abs(x), axis=1)",
    "dot_product": "sum(x * other, axis=1)",
    "absolute_differences": "sum(abs(x - other), axis=1)",
    "column_means": "mean(x, axis=0)",
    "argmax": "argmax(x, axis=1)",
}
TYPES = ["f16", "bf16", "f32"]
SHAPES = list(itertools.product([1, 16, 256, 8192], [64, 1000, 8192, 131072]))


class Measured(NamedTuple):
    formula: str
    type: str
    ratio: float
    seconds: float


def measure(vusim: str, name: str, type_name: str, rows: int, columns: int) -> Measured:
    formula = FORMULAS[name]
    tensors = [f"x={type_name}[{rows},{columns}]"]
    tensors += [f"{line}={type_name}[{columns}]" for line in ("gamma", "beta") if line in formula]
    tensors += [f"other={type_name}[{rows},{columns}]"] if "other" in formula else []
    before = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2])
    words = [vusim, "plan", f"y = {formula}", *tensors, "--from", "gm", "--cores", "48", "--json"]
    plan = json.loads(subprocess.run(words, stdout=subprocess.PIPE, check=True).stdout)
    seconds = sum(resource.getrusage(resource.RUSAGE_CHILDREN)[:2]) - before
    ratio = plan["cycles"] / plan["lower_bound"]
    print(
        f"{name:21}{type_name:5}{rows:5}x{columns:<7}{plan['cycles']:10} cycles {ratio:5.2f}x "
        f"{seconds:5.1f} s  {plan['name']} on {plan['cores']}",
        flush=True,
    )
    return Measured(name, type_name, ratio, seconds)


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("vusim")
    parser.add_argument("--every", type=int, default=1, help="plan only one case in so many")
    options = parser.parse_args()
    cases = list(itertools.product(FORMULAS, TYPES, SHAPES))[:: options.every]
    plans = [measure(options.vusim, name, type_name, *shape) for name, type_name, shape in cases]
    for group in [*FORMULAS, *TYPES, "all"]:
        ratios = [plan.ratio for plan in plans if group in (plan.formula, plan.type, "all")]
        if ratios:
            print(
                f"{group:21}{statistics.geometric_mean(ratios):5.2f}x, at most {max(ratios):.2f}x"
            )
    seconds = [plan.seconds for plan in plans]
    print(f"processor seconds: {statistics.median(seconds):.1f} median, {max(seconds):.1f} at most")


if __name__ == "__main__":
    main()
