"""Random formulas on up to eight dimensions give what NumPy gives."""

import math
import random
import unittest
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from vusim_case import VusimCase

Function = Callable[..., Any]

# These keep small multiples of 1/4 exact, so that ties fall the same way on both sides.
EXACT: dict[str, Function] = {
    "(-{})": np.negative,
    "abs({})": np.abs,
    "({} + {})": np.add,
    "({} - {})": np.subtract,
    "({} * {})": np.multiply,
    "maximum({}, {})": np.maximum,
    "minimum({}, {})": np.minimum,
    "clip({}, {}, {})": np.clip,
}
SMOOTH: dict[str, Function] = {
    "tanh({})": np.tanh,
    "erf({})": np.vectorize(math.erf),
    "exp(-abs({}))": lambda a: np.exp(-np.abs(a)),
    "log(1 + abs({}))": lambda a: np.log(1 + np.abs(a)),
    "({} / sqrt(1 + abs({})))": lambda a, b: a / np.sqrt(1 + np.abs(b)),
}
JUMPING: dict[str, Function] = {
    "round({})": np.round,
    "({} < {})": np.less,
    "({} <= {})": np.less_equal,
    "({} > {})": np.greater,
    "({} >= {})": np.greater_equal,
    "({} == {})": np.equal,
    "({} != {})": np.not_equal,
    "({} && {})": np.logical_and,
    "({} || {})": np.logical_or,
    "(!{})": np.logical_not,
    "where({}, {}, {})": np.where,
    "({} > 0 ? {} : {})": lambda c, a, b: np.where(c > 0, a, b),
}
SHAPES = [(7,), (3, 300), (4, 3, 5), (2, 3, 2, 260), (2, 1, 2, 3, 2, 2, 3, 2)]


@dataclass
class Term:
    text: str
    value: np.ndarray


class Formulas:
    def __init__(self, seed: int, shape: tuple[int, ...]) -> None:
        self.random = random.Random(seed)
        self.inputs = {"x0": self.data(shape)}
        for index in range(1, 6):
            kept = shape[self.random.randrange(len(shape)) :]
            self.inputs[f"x{index}"] = self.data(tuple(self.random.choice((n, n, 1)) for n in kept))

    def data(self, shape: tuple[int, ...]) -> np.ndarray:
        quarters = [self.random.randint(-8, 8) for _ in range(math.prod(shape))]
        return np.reshape(quarters, shape) / 4

    def term(self, depth: int, exact: bool = False) -> Term:
        if depth == 0:
            name = self.random.choice(list(self.inputs))
            return Term(name, self.inputs[name])
        if self.random.random() < 0.4:
            return self.along_axis(depth, exact)
        table = self.random.choice([EXACT, JUMPING] + ([] if exact else [SMOOTH]))
        form = self.random.choice(list(table))
        parts = [self.term(depth - 1, exact or table is JUMPING) for _ in range(form.count("{}"))]
        value = table[form](*(part.value for part in parts)).astype(np.float64)
        return Term(form.format(*(part.text for part in parts)), value)

    def along_axis(self, depth: int, exact: bool) -> Term:
        names = ["sum", "max", "min", "argmax", "argmin", "cumsum", "sort"]
        name = self.random.choice(names + ([] if exact else ["mean", "var"]))
        operand = self.term(depth - 1, exact or name.startswith("arg"))
        text, value, rank = operand.text, operand.value, operand.value.ndim
        if name.startswith("arg"):
            text = f"{text} + 0"  # the chip ranks +0 above -0, and NumPy does not
        scans = name in ("cumsum", "sort")
        # To a reduction, the line that an earlier one left of a matrix is a vector.
        axes = [1, -2] if rank == 2 and not scans else list(range(-rank, rank))
        axis: Any = self.random.choice(axes)
        if rank > 1 and not scans and not name.startswith("arg") and self.random.random() < 0.3:
            axis = tuple(self.random.sample(range(rank), self.random.randint(2, rank)))
        keywords: dict[str, Any] = {} if scans else {"keepdims": True}
        if name == "cumsum" or self.random.random() < 0.8:
            keywords["axis"] = axis
            text += f", axis={axis}"
        return Term(f"{name}({text})", getattr(np, name)(value, **keywords).astype(np.float64))


class FormulasTest(VusimCase):
    def verdicts(self, inputs: dict[str, np.ndarray], terms: list[Term]) -> list[bool]:
        """Whether vusim finds each formula to have the term's value."""
        arrays = inputs | {f"z{index}": term.value for index, term in enumerate(terms)}
        np.savez(self.folder / "data.npz", **{k: v.astype(np.float32) for k, v in arrays.items()})
        lines = [f".in {name} gm f32{list(array.shape)}" for name, array in arrays.items()]
        lines += [f".expect z{i} = {t.text}, rtol=1e-6, atol=1e-9" for i, t in enumerate(terms)]
        options = [f"--in={name}=data.npz" for name in arrays]
        _, run = self.run_program("\n".join(lines), *options)
        self.assertEqual(len(run.get("checks", [])), len(terms), run["diagnostics"][:1])
        return [check["ok"] for check in run["checks"]]

    def test_random_formulas_agree_and_one_wrong_element_shows(self) -> None:
        for seed, shape in enumerate(SHAPES * 2):
            formulas = Formulas(seed, shape)
            terms = [formulas.term(1 + index % 3) for index in range(150)]
            for term, ok in zip(terms, self.verdicts(formulas.inputs, terms), strict=True):
                self.assertTrue(ok, f"seed {seed}: {term.text}")
            for term in terms:
                term.value = term.value.copy()
                term.value.flat[-1] += 0.01 + abs(term.value.flat[-1]) * 0.01
            self.assertNotIn(True, self.verdicts(formulas.inputs, terms), f"seed {seed}")

    def test_special_values_and_default_axes(self) -> None:
        x = np.array([[2.5, np.nan, -0.5, np.inf], [3.5, -np.inf, 0.0, 1.5]])
        y = np.arange(24.0).reshape(2, 3, 4)
        terms = [
            Term("sort(x)", np.sort(x)),
            Term("round(x)", np.round(x)),
            Term("maximum(x, 1)", np.maximum(x, 1)),
            Term("minimum(1, x)", np.minimum(1, x)),
            Term("clip(x, -1, 2)", np.clip(x, -1, 2)),
            Term("x != x", np.isnan(x)),
            Term("where(x, 1, 2)", np.where(x, 1, 2)),
            Term("cumsum(y)", np.cumsum(y)),
            Term("sum(y, axis=1)", np.sum(y, axis=1)),
            Term("y + 1", (y + 1).reshape(6, 4)),
            Term("max(y, axis=(0, 2))", np.broadcast_to(y.max((0, 2), keepdims=True), y.shape)),
        ]
        for term, ok in zip(terms, self.verdicts({"x": x, "y": y}, terms), strict=True):
            self.assertTrue(ok, term.text)


if __name__ == "__main__":
    unittest.main()
