"""Kernels as functions, and functions as references."""

import struct
from pathlib import Path
from typing import Any

import numpy as np
import pytest
from numpy.typing import NDArray

import vusim

KERNELS = Path(__file__).with_name("kernels.asc")
SWEPT = {"x": "f32[N]=random(-1, 1)", "y": "f32[N]", "n": "N"}


def ones(count: int) -> NDArray[np.float32]:
    return np.ones(count, np.float32)


def test_arguments_by_place_and_by_name(kernels: vusim.Source) -> None:
    assert kernels.shift.parameters == ("x", "y", "n", "addend")
    y = ones(9)
    for _ in range(2):  # the second time it writes what is there already
        run = kernels.shift(ones(9), y, addend=np.float32(-0.25), n=8)
        assert run.ok and list(run.outputs) == ["y"]
    assert y.tolist() == [0.75] * 8 + [1]
    assert kernels.shift(ones(8), "f32[8]", 8, 2).outputs["y"].tolist() == [3] * 8
    assert kernels.shift(ones(8), "f32[9]", 8, 2).diagnostics[0].code == "uninitialised"


def test_structs_null_and_stores_through_plain_pointers(kernels: vusim.Source) -> None:
    fields = {"mask": 2**64 - 2, "sizes": np.array([1, -7]), "inner": {"on": True, "scale": 2.5}}
    for settings in (fields, struct.pack("Qii?f", 2**64 - 2, 1, -7, True, 2.5)):
        out = np.zeros(4, np.int64)
        kernels.echo(out, None, settings).raise_for_errors()
        assert out.tolist() == [-2, -7, 10, 1]
    with pytest.raises(vusim.Error, match="maks"):
        kernels.echo(out, None, {"maks": 1})


def test_one_array_for_two_parameters_is_one_buffer(kernels: vusim.Source) -> None:
    x = ones(16)
    kernels.shift(x[::2], x[::2], 8, 1).raise_for_errors()
    kernels.shift(x[::2], x[1::2], 8, 1).raise_for_errors()
    assert x.tolist() == [2, 3] * 8
    with pytest.raises(vusim.Error, match="writes y, which overlaps x"):
        kernels.shift(x[:8], x[4:12], 8, 1)
    assert x.tolist() == [2, 3] * 8


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ((ones(8), ones(8), 8), "shift has no value for addend"),
        ((ones(8), ones(8), 8, 1, 1), "shift takes 4 arguments, not 5"),
        ((ones(8), ones(8), -1, 1), r"\bn\b.*-1|-1.*\bn\b"),
        ((ones(8), ones(8), 1.5, 1), r"\bn\b"),
        ((ones(8), ones(8), ones(1), 1), "parameter n takes no buffer"),
        ((1, ones(8), 8, 1), "the parameter x"),
        ((np.ones(16, "f2"), ones(8), 8, 1), "x is given as f16, but the kernel reads .* f32"),
        ((np.ones(8, "i4"), ones(8), 8, 1), "x is given as i32, but the kernel reads .* f32"),
        ((ones(8), np.ones(8, "i4"), 8, 1), "y is given as i32, but the kernel writes .* f32"),
        ((np.ones(32, "i1"), ones(8), 8, 1), "x is given as i8, but the kernel reads .* f32"),
        ((ones(8), bytearray(32), 8, 1), "y is a bytearray"),
        ((ones(8), np.frombuffer(bytes(32), "f4"), 8, 1), "writes y, which is read-only"),
    ],
)
def test_a_wrong_argument_is_named(
    kernels: vusim.Source, arguments: tuple[Any, ...], message: str
) -> None:
    with pytest.raises(vusim.Error, match=message):
        kernels.shift(*arguments)


def test_an_overrun_is_a_finding(kernels: vusim.Source) -> None:
    y = ones(2000)
    run = kernels.shift(ones(2000), y[:1000], 2000, 1)
    assert not run.ok and run.diagnostics[0].code == "out-of-bounds"
    assert (y[1000:] == 1).all()


def test_templates_and_unknown_kernels(kernels: vusim.Source) -> None:
    y = np.zeros(5, np.float16)
    kernels["shift_any<half>"](y, y, 5).raise_for_errors()
    assert y.tolist() == [1] * 5
    with pytest.raises(AttributeError, match="shift_bf16"):
        _ = kernels.shfit


def test_an_edited_source_is_compiled_again(tmp_path: Path) -> None:
    source, header = tmp_path / "k.asc", tmp_path / "value.h"
    source.write_text('#include "value.h"\n__global__ void k(int* out) { *out = kValue + MORE; }\n')
    header.write_text("const int kValue = ;")
    with pytest.raises(vusim.Error, match="value.h:1") as raised:
        vusim.compile(source, defines={"MORE": 10})
    assert raised.value.diagnostics[0].code == "syntax"
    out = np.zeros(1, np.int32)
    for value in (1, 2):
        header.write_text(f"const int kValue = {value};")
        vusim.compile(source, defines={"MORE": 10}).k(out).raise_for_errors()
        assert out == [10 + value]


@pytest.mark.parametrize("jobs", [1, 3])
def test_check_names_the_smallest_shape_that_the_reference_refuses(jobs: int) -> None:
    sizes = []

    def plus_one(x: NDArray[np.float32], N: int) -> NDArray[np.float32]:
        sizes.append(N)
        return x + 1

    sweep = {"params": {"N": range(60, 0, -1)}, "arguments": SWEPT, "jobs": jobs}
    checked = vusim.check(KERNELS, kernel="shift_few", reference=plus_one, **sweep)
    assert (checked.checked, checked.failed, checked.smallest) == (60, 24, {"N": 37})
    assert "but plus_one() is" in checked.diagnostics[0].message
    assert sorted(sizes) == list(range(1, 61))
    assert "no .expect" not in checked.report


def test_a_reference_is_for_the_one_array_that_is_written(kernels: vusim.Source) -> None:
    assert kernels.shift(ones(8), ones(8), 8, 2, reference=lambda x: x + 2).ok
    assert not kernels.shift(ones(8), ones(8), 8, 2, reference=lambda x: x + 1).ok


def test_tolerances(kernels: vusim.Source) -> None:
    def is_right(error: float, **tolerance: float) -> bool:
        reference = {"y": lambda x: x + 99 + error}
        return kernels.shift(ones(8), ones(8), 8, 99, reference=reference, **tolerance).ok

    assert is_right(1e-4) and not is_right(2e-4) and not is_right(np.nan)
    assert is_right(0.9, rtol=0.01) and not is_right(1.1, rtol=0.01)
    assert is_right(0.4, atol=0.5) and not is_right(1e-5, atol=0)


def test_tune_drops_what_the_reference_refuses() -> None:
    arguments = SWEPT | {"addend": "A"}
    keywords = {"params": {"N": 8}, "arguments": arguments, "reference": lambda x: x + 2}
    tuned = vusim.tune(KERNELS, {"A": [1, 2, 3]}, kernel="shift", **keywords)
    assert tuned.points[0].best == {"A": 2}


@pytest.mark.parametrize(
    ("reference", "message"),
    [
        (lambda x: x, r"gave the shape \[256\], but z has \[1\], N=256"),
        (lambda x: None, "gave NoneType for z"),
        (lambda y: y, "takes y, which is no input"),
        ({"zz": lambda x: x}, "the reference for zz: the program has no buffer"),
        ("z = sum(x)", "no function"),
    ],
)
def test_a_reference_that_does_not_fit(reference: Any, message: str) -> None:
    with pytest.raises(vusim.Error, match=message):
        vusim.run("sum256/block_whole", reference=reference)


def test_what_a_reference_raises_reaches_the_caller() -> None:
    with pytest.raises(ZeroDivisionError):
        vusim.check("sum/chain", params={"N": range(1, 99)}, reference=lambda N: 1 / (N - 50))
    assert vusim.run("sum/chain").ok
