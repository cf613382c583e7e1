"""What a call from Python costs: a small launch, and 256 MiB of input beside the command line.

Run it as `PYTHONPATH=build/python python3 tools/bench/python_bench.py`.
"""

import statistics
import subprocess
import tempfile
from collections.abc import Callable
from pathlib import Path

import numpy as np
from measuring import peak_mebibytes, seconds

import vusim

ELEMENTS = 64 << 20
EXECUTABLE = Path(vusim.__file__).with_name("bin") / "vusim"


def report_small(name: str, work: Callable[[], vusim.Run]) -> None:
    work().raise_for_errors()
    print(f"{name:40}{statistics.median(seconds(work) for _ in range(1000)) * 1e3:8.2f} ms")


def report_large(name: str, work: Callable[[], object]) -> None:
    best = min(seconds(work) for _ in range(3))
    print(f"{name:40}{best * 1e3:8.0f} ms{peak_mebibytes(work):8.0f} MiB")


def command_line(*words: str) -> None:
    subprocess.run([EXECUTABLE, "run", "--json", *words], check=True, stdout=subprocess.DEVNULL)


def main() -> None:
    few, z = np.ones(256, np.float32), np.zeros(1, np.float32)
    kernel = vusim.compile("ascendc/tiled_sum.asc").tiled_sum
    report_small("a run of 256 floats", lambda: vusim.run("sum256/block_whole", inputs={"x": few}))
    report_small("a launch on 256 floats", lambda: kernel(few, z, {"length": 256, "tile": 256}))

    x = np.ones(ELEMENTS, np.float32)
    report_large("one copy of 256 MiB", x.copy)
    with tempfile.TemporaryDirectory() as folder:
        x.tofile(f"{folder}/x.bin")  # the format that the command line reads fastest
        from_file = ("--in", f"x={folder}/x.bin")
        program = "sum/cores_atomic"
        report_large(
            "assembly, command line",
            lambda: command_line(program, "-D", f"N={ELEMENTS}", *from_file),
        )
        report_large(
            "assembly, Python",
            lambda: vusim.run(program, params={"N": ELEMENTS}, inputs={"x": x}).raise_for_errors(),
        )
        tiling = f"{{length={ELEMENTS}, tile=16384}}"
        words = (f"x=f32[{ELEMENTS}]", "z=f32[1]=fill(0)", f"tiling={tiling}", "--cores", "40")
        report_large(
            "kernel, command line",
            lambda: command_line("ascendc/tiled_sum.asc", *words, *from_file),
        )
        report_large("kernel, Python", lambda: kernel(x, z, tiling, cores=40).raise_for_errors())


if __name__ == "__main__":
    main()
