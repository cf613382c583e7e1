"""The package in somebody else's process: crashes, Ctrl-C, threads, forks, output and memory."""

import contextlib
import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import pytest

import vusim

PATIENCE = 120  # seconds after which a test counts as hung
KERNELS = Path(__file__).with_name("kernels.asc")


def descendants(process: int) -> list[int]:
    children = []
    for listing in Path(f"/proc/{process}/task").glob("*/children"):
        with contextlib.suppress(OSError):
            children += map(int, listing.read_text().split())
    return children + [further for child in children for further in descendants(child)]


def status(process: int, field: str) -> str:
    """Empty for a process that has gone."""
    with contextlib.suppress(OSError):
        return Path(f"/proc/{process}/status").read_text().split(f"{field}:")[1].split()[0]
    return ""


def has_ended(process: int) -> bool:
    return status(process, "State") in ("", "Z")


def wait_until(condition: Callable[[], bool]) -> None:
    deadline = time.monotonic() + PATIENCE
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.01)


def sum_of(value: int) -> float:
    run = vusim.run("sum256/block_whole", inputs={"x": np.full(256, value, np.float32)})
    return float(run.outputs["z"][0])


@contextlib.contextmanager
def stuck_interpreter() -> Iterator[tuple["subprocess.Popen[str]", list[int]]]:
    """One whose kernel never ends, and the processes that work for it."""
    script = f"""
import signal, vusim
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    vusim.run({str(KERNELS)!r}, kernel="misbehave", arguments={{"how": 3}}, max_idle=9999)
except KeyboardInterrupt:
    print(vusim.run("sum/chain").ok)
"""
    with subprocess.Popen([sys.executable, "-c", script], stdout=subprocess.PIPE, text=True) as one:
        try:
            wait_until(
                lambda: any(status(p, "Name") == "vusim-worker" for p in descendants(one.pid))
            )
            yield one, descendants(one.pid)
        finally:
            one.kill()


def test_a_crash_is_a_finding_and_nothing_is_printed(
    kernels: vusim.Source, capfd: pytest.CaptureFixture[str]
) -> None:
    for how in (1, 2):
        run = kernels.misbehave(how)
        assert not run.ok and run.cycles is None
        assert run.printed == f"about to {how}\n"
    assert kernels.misbehave(0).ok
    assert capfd.readouterr() == ("", "")


def test_ctrl_c_ends_the_call_and_the_next_one_works() -> None:
    with stuck_interpreter() as (interpreter, helpers):
        interpreter.send_signal(signal.SIGINT)
        assert interpreter.communicate(timeout=PATIENCE)[0] == "True\n"
        wait_until(lambda: all(map(has_ended, helpers)))


def test_nothing_outlives_an_interpreter_that_is_killed() -> None:
    with stuck_interpreter() as (interpreter, helpers):
        interpreter.kill()
        wait_until(lambda: all(map(has_ended, helpers)))


def test_a_simulator_that_is_killed_is_replaced() -> None:
    def kill_it() -> float:
        for process in descendants(os.getpid()):
            if status(process, "Name") == "vusim":
                os.kill(process, signal.SIGKILL)
                wait_until(lambda process=process: has_ended(process))
        return 0

    with pytest.raises(vusim.Error, match="ended without an answer"):
        vusim.run("sum/chain", reference=kill_it)
    assert sum_of(1) == 256
    kill_it()
    assert sum_of(2) == 512


def test_the_gil_is_free_during_a_run(tmp_path: Path) -> None:
    # The run cannot end until this thread has written its program.
    os.mkfifo(tmp_path / "late.vasm")
    source = vusim.plan("sum", "f32", 64).source
    with ThreadPoolExecutor() as pool:
        run = pool.submit(vusim.run, tmp_path / "late.vasm")
        with open(tmp_path / "late.vasm", "w") as pipe:
            assert sum_of(1) == 256
            pipe.write(source)
        assert run.result().ok


def test_threads_get_their_own_results(kernels: vusim.Source) -> None:
    def shifted(addend: int) -> float:
        y = np.zeros(8, np.float32)
        kernels.shift(y, y, 8, addend).raise_for_errors()
        return float(y[0])

    for _ in range(2):  # the first pool's threads have gone when the second uses their simulators
        with ThreadPoolExecutor(4) as pool:
            assert list(pool.map(shifted, range(40))) == list(range(40))


def test_a_reference_may_call_the_simulator() -> None:
    def by_another_program(x: np.ndarray) -> np.ndarray:
        assert threading.current_thread() is threading.main_thread()
        return vusim.run("sum256/two_whole", inputs={"x": x}).outputs["z"]

    assert vusim.run("sum256/block_whole", reference=by_another_program, atol=1e-4).ok


def test_forked_children_have_simulators_of_their_own() -> None:
    assert sum_of(1) == 256
    with multiprocessing.get_context("fork").Pool(2) as pool:
        assert pool.map(sum_of, range(20)) == [256 * value for value in range(20)]
    assert sum_of(2) == 512


def test_the_interpreter_ends_quietly_while_a_daemon_thread_calls() -> None:
    script = """
import threading, vusim
busy = threading.Event()
def calls():
    while vusim.run("sum/chain").ok:
        busy.set()
for _ in range(3):
    threading.Thread(target=calls, daemon=True).start()
busy.wait()
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, timeout=PATIENCE)
    assert (done.returncode, done.stdout, done.stderr) == (0, b"", b"")


def test_ten_thousand_runs_do_not_grow_the_memory(kernels: vusim.Source) -> None:
    x = np.ones(64, np.float32)

    def footprint_after(rounds: int) -> tuple[int, int]:
        for _ in range(rounds):
            assert kernels.shift(x, x, 64, 0, reference={"x": lambda x: x}).ok
            assert [sum_of(value) for value in range(9)][-1] == 2048
        processes = [os.getpid(), *descendants(os.getpid())]
        kibibytes = sum(int(status(process, "RssAnon")) for process in processes)
        return kibibytes, sum(len(os.listdir(f"/proc/{process}/fd")) for process in processes)

    memory, descriptors = footprint_after(30)
    later_memory, later_descriptors = footprint_after(1000)
    assert later_memory - memory < 300
    assert later_descriptors == descriptors
