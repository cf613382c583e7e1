"""Arrays as users have them."""

from collections.abc import Callable
from typing import Any

import numpy as np
import pytest
from numpy.typing import NDArray

import vusim

COPY = vusim.Program("""
.param T = f32
.in  x gm T[4, 32]
.buf b ub T[4, 32]
.out y gm T[4, 32]
DataCopy b, x, bytes=128 * sizeof(T)
PipeBarrier ALL
DataCopy y, b, bytes=128 * sizeof(T)
""")


class Tensor:
    """Has only DLPack, as the tensor of a framework has."""

    def __init__(self, array: NDArray[Any], device: int = 1) -> None:
        self.array, self.device = array, device

    def __dlpack__(self) -> Any:
        return self.array.__dlpack__()

    def __dlpack_device__(self) -> tuple[int, int]:
        return self.device, 0


def unaligned(x: NDArray[Any]) -> NDArray[Any]:
    return np.frombuffer(bytearray(b"\0" + x.tobytes()), x.dtype, offset=1).reshape(x.shape)


LAYOUTS: dict[str, Callable[[NDArray[Any]], NDArray[Any]]] = {
    "dense": np.copy,
    "fortran": np.asfortranarray,
    "strided": lambda x: np.repeat(x, 3, axis=1)[:, ::3],
    "reversed": lambda x: x[::-1, ::-1].copy()[::-1, ::-1],
    "swapped": lambda x: x.astype(x.dtype.newbyteorder()),
    "unaligned": unaligned,
}


@pytest.mark.parametrize("dtype", ["f2", "f4", "i1", "u1", "i2", "u2", "i4", "u4", "i8"])
def test_every_bit_of_every_type_comes_back(dtype: str) -> None:
    x = np.frombuffer(np.random.default_rng(0).bytes(1024), dtype, 128).reshape(4, 32)
    for layout in (*LAYOUTS.values(), np.ravel):
        y = vusim.run(COPY, params={"T": x.dtype}, inputs={"x": layout(x)}).outputs["y"]
        assert (y.dtype, y.shape, y.tobytes()) == (x.dtype, x.shape, x.tobytes())


def test_a_launch_writes_in_place_in_any_layout(kernels: vusim.Source) -> None:
    x = np.arange(60, dtype=np.float32).reshape(6, 10)
    for name, layout in LAYOUTS.items():
        for wrap in (np.asarray, Tensor) if name != "swapped" else (np.asarray,):
            y = layout(np.zeros_like(x))
            kernels.shift(wrap(layout(x)), wrap(y), 60, 0.5).raise_for_errors()
            np.testing.assert_array_equal(y, x + 0.5, name)


@pytest.mark.parametrize(
    ("x", "message"),
    [
        (np.ones((4, 32)), "x is an array of float64"),
        (np.ones((4, 32), np.float16), r"x is f32\[4, 32\], but its array is f16\[4, 32\]"),
        (np.ones((32, 4), np.float32), r"x is f32\[4, 32\], but its array is f32\[32, 4\]"),
        (np.ones((0, 32), np.float32), r"x is f32\[4, 32\], but its array is f32\[0\]"),
        (np.ones((2,) * 9, np.float32), r"x is f32\[4, 32\], but"),
        (np.ones((4, 32), object), "x is an array of object"),
        (np.ma.ones((4, 32), np.float32), "x is a masked array"),
        ([1.0] * 128, "x is a list"),
        (Tensor(np.ones((4, 32), np.complex64)), "x is an array of complex64"),
        (Tensor(np.ones((4, 32), np.float32), device=2), "x cannot be read: it is on a device"),
    ],
)
def test_nothing_is_converted(x: Any, message: str) -> None:
    with pytest.raises(vusim.Error, match=message):
        vusim.run(COPY, inputs={"x": x})


def test_a_misspelt_input_is_named() -> None:
    with pytest.raises(vusim.Error, match="input xx: .*\n.*did you mean x"):
        vusim.run(COPY, inputs={"xx": np.ones((4, 32), np.float32)})


def test_bf16_comes_back_exactly() -> None:
    run = vusim.run(COPY, params={"T": "bf16"}, reference=lambda x: x, atol=0)
    assert run.ok
    assert (
        run.outputs["y"].astype(np.float32).ravel()[:64].tolist() == run.to_dict()["outputs"]["y"]
    )


def test_ml_dtypes(kernels: vusim.Source) -> None:
    bfloat16 = pytest.importorskip("ml_dtypes").bfloat16
    x = np.linspace(-3, 3, 128).astype(bfloat16).reshape(4, 32)
    y = vusim.run(COPY, params={"T": bfloat16}, inputs={"x": x}).outputs["y"]
    assert y.dtype == bfloat16 and y.tobytes() == x.tobytes()
    kernels.shift_bf16(x.T, y.T, 128, bfloat16(1)).raise_for_errors()
    assert y.tobytes() == (x + bfloat16(1)).tobytes()


def test_pytorch(kernels: vusim.Source) -> None:
    torch = pytest.importorskip("torch")
    for dtype, kernel in ((torch.float32, kernels.shift), (torch.bfloat16, kernels.shift_bf16)):
        x = torch.randn(8, 20, dtype=dtype, requires_grad=True)[1:, ::2].T
        y = torch.zeros(7, 10, dtype=dtype).T
        kernel(x, y, 70, 1, reference={"y": lambda t=x: t + 1}).raise_for_errors()
        assert torch.equal(y, x + 1)
    with pytest.raises(vusim.Error, match="y, which is read-only or broadcast"):
        kernels.shift(torch.ones(8), torch.ones(1).expand(8), 8, 1)
    for x in (torch.ones(8).double(), torch.ones(8).to_sparse(), torch.ones(8, device="meta")):
        with pytest.raises(vusim.Error, match="error: x "):
            kernels.shift(x, torch.ones(8), 8, 1)
