"""RMS norm of 8192 x 7168 halves on 48 cores, from and to .npy files, beside NumPy.

Run it as `python3 tools/bench/rms_norm_bench.py VUSIM`.
"""

import subprocess
import sys
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from measuring import peak_mebibytes, seconds

ROWS, COLUMNS = 8192, 7168
TRIALS = 5
KERNEL = Path(__file__).parents[2] / "programs/ascendc/rms_norm.asc"


def with_numpy(folder: Path) -> None:
    x = np.load(folder / "x.npy").astype(np.float32)
    gamma = np.load(folder / "gamma.npy").astype(np.float32)
    y = x / np.sqrt((x * x).mean(axis=1, keepdims=True) + 1e-6) * gamma
    np.save(folder / "numpy.npy", y.astype(np.float16))


def with_vusim(vusim: str, folder: Path, rows: int) -> None:
    words = [vusim, "run", str(KERNEL), "--cores", "48", f"y=f16[{rows},{COLUMNS}]"]
    words += [f"tiling={{rows={rows}, columns={COLUMNS}, epsilon=1e-6}}"]
    words += ["--in", "x=x.npy", "--in", "gamma=gamma.npy", "--out", "y=vusim.npy"]
    subprocess.run(words, cwd=folder, check=True, capture_output=True)


def best_of_each(*works: Callable[[], object]) -> list[float]:
    """They take turns, so that a slow spell of the machine meets them alike."""
    trials = [[seconds(work) for work in works] for _ in range(TRIALS)]
    return [min(times) for times in zip(*trials, strict=True)]


def measure(vusim: str, rows: int) -> float:
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        random = np.random.default_rng(0)
        np.save(folder / "x.npy", random.uniform(-1, 1, (rows, COLUMNS)).astype(np.float16))
        np.save(folder / "gamma.npy", random.uniform(-1, 1, COLUMNS).astype(np.float16))
        ours, numpys = best_of_each(
            lambda: with_vusim(vusim, folder, rows), lambda: with_numpy(folder)
        )
        memory = peak_mebibytes(lambda: with_vusim(vusim, folder, rows))
        results = [np.load(folder / file) for file in ("vusim.npy", "numpy.npy")]
        np.testing.assert_allclose(*results, rtol=2e-3, atol=1e-6)
    buffers = (2 * rows + 1) * COLUMNS * 2 / 2**20
    print(
        f"{rows:5} rows: {ours:.2f} s, {ours / numpys:.2f} times NumPy's {numpys:.2f} s; "
        f"{memory:.0f} MiB, {memory / buffers:.2f} times its buffers"
    )
    return ours


def main() -> None:
    vusim = str(Path(sys.argv[1]).resolve())
    tenth, whole = measure(vusim, ROWS // 10), measure(vusim, ROWS)
    print(f"Ten times the rows take {whole / tenth:.1f} times as long.")


if __name__ == "__main__":
    main()
