"""The plans of well-known and of random formulas give what NumPy gives."""

import os
import random
import unittest
from typing import Any

import numpy as np
from vusim_case import VusimCase

TYPES = ["f16", "bf16", "f32"]
ROUNDING = {"f16": 2.0**-10, "bf16": 2.0**-7, "f32": 2e-5}
NUMPY: dict[str, Any] = {
    name: getattr(np, name) for name in "abs exp log sqrt tanh maximum minimum where".split()
} | {
    name: lambda value, axis, name=name: getattr(np, name)(value, axis=axis, keepdims=True)
    for name in "sum mean var max min argmax argmin".split()
}
SHIFTED = "x - max(x, axis=1)"
KNOWN = [
    "x / sqrt(mean(x * x, axis=1) + 1e-6) * g",
    "(x - mean(x, axis=1)) / sqrt(var(x, axis=1) + 1e-5) * g + b",
    f"exp({SHIFTED}) / sum(exp({SHIFTED}), axis=1)",
    f"{SHIFTED} - log(sum(exp({SHIFTED}), axis=1))",
    "max(abs(x), axis=1)",
    "sum(x * w, axis=1)",
    "sum(abs(x - w), axis=1)",
    "mean(x, axis=0)",
    "argmax(x, axis=1)",
]
MAPS = ["({} + {})", "({} - {})", "({} * {})", "maximum({}, {})", "where({} > 0, {}, 0.5)"]
MAPS += ["({} / sqrt(1 + abs({})))", "(tanh({}) * {})", "(exp(-abs({})) - {})"]


class Plans(VusimCase):
    def expect_numpy(
        self, formula: str, shapes: dict[str, tuple[int, ...]], type_name: str
    ) -> None:
        # Every type holds these exactly, and there are many ties.
        generator = np.random.default_rng(len(formula))
        data = {name: generator.integers(-32, 33, shape) / 16 for name, shape in shapes.items()}
        tensors = [f"{name}={type_name}{list(shape)}" for name, shape in shapes.items()]
        vusim = os.environ["VUSIM"]
        options = ["--from", "gm", "--cores", "4", "--emit", "vasm"]
        planned = self.command(vusim, "plan", f"y = {formula}", *tensors, *options)
        self.assertEqual(planned.returncode, 0, planned.stderr)
        files = ["--out", "y=y.txt", "--werror"]
        for name, values in data.items():
            np.save(self.folder / f"{name}.npy", values.astype(np.float32))
            files += ["--in", f"{name}={name}.npy"]
        status, run = self.run_program(planned.stdout, *files)
        self.assertEqual(status, 0, run["diagnostics"])
        expected = eval(formula, NUMPY, data).ravel()
        found = np.array((self.folder / "y.txt").read_text().split(), dtype=float)
        tolerance = 0 if formula.startswith("arg") else ROUNDING[type_name]
        np.testing.assert_allclose(found, expected, rtol=tolerance, atol=tolerance)

    def test_known_formulas_in_each_type(self) -> None:
        for formula in KNOWN:
            for type_name, shape in zip(TYPES, [(5, 300), (3, 1000), (37, 70)], strict=True):
                shapes = {"x": shape, "w": shape, "g": shape[1:], "b": shape[1:]}
                used = {
                    name: shapes[name]
                    for name in compile(formula, "", "eval").co_names
                    if name in shapes
                }
                with self.subTest(formula=formula, type=type_name):
                    self.expect_numpy(formula, used, type_name)

    def test_random_formulas(self) -> None:
        for seed in range(12):
            choice = random.Random(seed).choice
            shape = choice([(9, 130), (3, 4, 70), (2, 33, 5), (2, 1, 3, 2, 2, 3, 2, 9)])
            axis = choice(range(len(shape)))
            other = tuple(1 if index == 0 else size for index, size in enumerate(shape))
            formula = choice(MAPS).format("x", "w")
            for _ in range(choice([1, 2])):
                reduced = f"{choice(['sum', 'mean', 'var', 'max', 'min'])}({formula}, axis={axis})"
                formula = choice(MAPS[:4]).format(reduced, "x")
            formula = choice([formula, reduced])
            with self.subTest(seed=seed, formula=formula, shape=shape):
                self.expect_numpy(formula, {"x": shape, "w": choice([shape, other])}, choice(TYPES))


if __name__ == "__main__":
    unittest.main()
