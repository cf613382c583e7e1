"""Time and memory, for the benchmarks that are written in Python."""

import contextlib
import os
import threading
import time
from collections.abc import Callable
from pathlib import Path


def seconds(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def mebibytes_from(process: int) -> float:
    """The memory of a process and its descendants. Pages that they share count once."""
    total = 0.0
    with contextlib.suppress(OSError, IndexError):
        sums = Path(f"/proc/{process}/smaps_rollup").read_text()
        total += int(sums.split("Pss:")[1].split()[0]) / 1024
        for listing in Path(f"/proc/{process}/task").glob("*/children"):
            total += sum(mebibytes_from(int(child)) for child in listing.read_text().split())
    return total


def peak_mebibytes(work: Callable[[], object]) -> float:
    """Beyond what is in use before, here and in the processes that do the work."""
    before = peak = mebibytes_from(os.getpid())
    thread = threading.Thread(target=work)
    thread.start()
    while thread.is_alive():
        peak = max(peak, mebibytes_from(os.getpid()))
        time.sleep(0.002)
    return peak - before
