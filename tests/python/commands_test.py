"""The commands as functions: keywords, results and errors."""

import json
import pickle
import subprocess
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pytest

import vusim

SUM = "sum256/block_whole"
RACE = "faults/missing-barrier"


@pytest.mark.parametrize(
    ("keywords", "words"),
    [
        ({}, []),
        ({"params": {"N": np.int64(100), "T": np.float16}}, ["-D", "N=100", "-D", "T=f16"]),
        ({"chip": "910b4", "seed": 3, "warm": True}, ["--chip=910b4", "--seed=3", "--warm"]),
        ({"max_cycles": 10, "werror": False, "csv": None}, ["--max-cycles=10"]),
        ({"max_cycles": 10, "allow": ["budget"]}, ["--max-cycles=10", "--allow=budget"]),
        ({"check": False, "auto_sync": True}, ["--no-check", "--auto-sync"]),
    ],
)
def test_a_run_is_that_of_the_command_line(keywords: dict[str, Any], words: list[str]) -> None:
    command = [sys.executable, "-m", "vusim", "run", "sum/chain", *words]
    printed = subprocess.run([*command, "--json"], capture_output=True, text=True)
    run = vusim.run("sum/chain", **keywords)
    assert run.to_dict() == json.loads(printed.stdout)
    assert run.ok == bool(run) == (printed.returncode == 0)


def test_a_wrong_program_is_a_result() -> None:
    run = vusim.run(RACE)
    assert not run.ok
    assert run.diagnostics[0].code == "missing-barrier"
    assert "missing-barrier" in repr(run)
    with pytest.raises(vusim.Error, match="PipeBarrier") as raised:
        run.raise_for_errors()
    assert raised.value.diagnostics == run.diagnostics
    assert vusim.run(RACE, auto_sync=True).ok


@pytest.mark.parametrize(
    ("keywords", "message"),
    [
        ({"chek": False}, "did you mean check"),
        ({"param": {"N": 1}}, "did you mean params"),
        ({"warm": "no"}, "warm cannot be 'no'"),
        ({"seed": -1}, "--seed cannot be '-1'"),
        ({"seed": [1, 2]}, "seed cannot be a list"),
        ({"chip": "a\0b"}, "NUL"),
        ({"params": {"M": 1}}, "no program declares a parameter M"),
        ({"params": {"N": range(0)}}, "has no values"),
        ({"params": {"N": [1, 2]}}, "takes a single value"),
        ({"params": [("N", 1)]}, "params is no dict"),
        ({"keep": "nothing"}, "keep nothing: the program has no buffer"),
        ({"rtol": 0.1}, "rtol is for a reference"),
    ],
)
def test_bad_input_raises(keywords: dict[str, Any], message: str) -> None:
    with pytest.raises(vusim.Error, match=message) as raised:
        vusim.run(SUM, **keywords)
    assert raised.value.diagnostics[0].code == "input"


def test_programs_as_text_and_paths(tmp_path: Path) -> None:
    source = vusim.plan("sum", "f32", 256).source
    (tmp_path / "-a b.vasm").write_text(source)
    programs = [vusim.Program(source), vusim.Program(source), tmp_path / "-a b.vasm"]
    rows = vusim.compare(programs).rows
    assert len({row["program"] for row in rows}) == 3
    assert len({row["cycles"] for row in rows}) == 1
    with pytest.raises(vusim.Error, match="Program"):
        vusim.run(source)
    with pytest.raises(vusim.Error, match="mine.vasm:2"):
        vusim.run(vusim.Program("\nFrobnicate", "mine.vasm"))


def test_files_are_where_the_working_folder_is(
    tmp_path: Path, monkeypatch: pytest.MonkeyPatch
) -> None:
    vusim.run(SUM)
    monkeypatch.chdir(tmp_path)
    np.save("x.npy", np.ones(256, np.float32))
    run = vusim.run(SUM, inputs={"x": "x.npy"}, out={"z": Path("z.npy")}, keep="tmp")
    assert np.load("z.npy") == [256]
    assert run.outputs["tmp"].tolist() == [8] * 32
    with pytest.raises(vusim.Error, match="overwrite"):
        vusim.run(SUM, inputs={"x": "x.npy"}, csv="x.npy")
    for _ in range(2):  # what one call writes, the next may read
        assert vusim.run(SUM, keep="x", out={"x": "x.npy"}).ok
    assert vusim.run(SUM, inputs={"x": "x.npy"}).ok


def test_sweeps_give_rows() -> None:
    compared = vusim.compare("sum256", params={"N": range(64, 257, 192)})
    assert [row["N"] for row in compared.rows if row["best"]] == [64, 256]
    tuned = vusim.tune("sum/double_buffer", {"TILE": np.array([64, 4096, 1 << 20])})
    assert [(row["TILE"], row["best"], row["cycles"] is None) for row in tuned.rows] == [
        (4096, True, False),
        (64, False, False),
        (1 << 20, False, True),
    ]
    planned = vusim.plan("max", np.float16, (4, range(64, 129, 64)), from_="gm")
    assert [row["shape"] for row in planned.rows] == ["4x64", "4x128"]
    assert vusim.check(RACE).rows[0]["code"] == "missing-barrier"
    assert sum(row["count"] for row in vusim.run(SUM).rows) == vusim.run(SUM).instructions


def test_pandas_takes_the_rows() -> None:
    pandas = pytest.importorskip("pandas")
    table = pandas.DataFrame(vusim.compare("sum256", params={"N": [64, 256]}).rows)
    assert table.pivot(index="N", columns="program", values="cycles").shape == (2, 3)


def test_results_and_errors_can_be_pickled() -> None:
    run = vusim.run(RACE, reference=lambda x: x.sum(), atol=1)
    copy = pickle.loads(pickle.dumps(run))
    assert (copy.to_dict(), copy.outputs["z"]) == (run.to_dict(), run.outputs["z"])
    error = pickle.loads(pickle.dumps(vusim.Error("text", run.diagnostics)))
    assert error.diagnostics[0].code == "missing-barrier"


def test_a_result_shows_as_its_own_page(tmp_path: Path) -> None:
    x = np.ones(512, np.float32)
    run = vusim.run(RACE, inputs={"x": x}, csv=tmp_path / "lines.csv")
    x[:] = 2
    (tmp_path / "lines.csv").unlink()
    page = run._repr_html_()
    assert page.startswith("<iframe") and "missing-barrier" in page and "Cycles by pipe" in page
    assert not (tmp_path / "lines.csv").exists()
    assert vusim.compare("sum256")._repr_html_().startswith("<iframe")


def test_a_result_whose_program_has_changed_shows_as_its_text(tmp_path: Path) -> None:
    path = tmp_path / "<b>.vasm"
    path.write_text(vusim.plan("sum", "f32", 256).source)
    run = vusim.run(path)
    path.write_text(vusim.plan("sum", "f32", 64).source)
    assert run._repr_html_().startswith("<pre>")
    assert "&lt;b&gt;.vasm" in run._repr_html_()
