"""What the commands give. docs/json.md describes the fields."""

import contextlib
import html
import json
import tempfile
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from numpy.typing import NDArray

from ._arrays import to_numpy
from ._records import Diagnostic, Error, Record
from ._request import Reply, Request

_FRAME_STYLE = "width: 100%; height: 720px; border: 0; resize: vertical"

Row = dict[str, Any]


def _first_error(run: Record) -> Record:
    errors = (found for found in run.diagnostics if found.severity == "error")
    return next(errors, Record(code=None, message=None))


class Result:
    """The fields of a command's JSON, as attributes. Printing it gives the command's report."""

    ok: bool
    diagnostics: list[Diagnostic]
    report: str

    def __init__(self, reply: Reply, request: Request | None, page: str | None = None) -> None:
        """`request` makes the page, if that is not given."""
        self._json, self._fields = reply.json, reply.document
        self._request, self._page = request, page
        self.diagnostics = reply.document.get("diagnostics", [])
        self.report = reply.report

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        return getattr(self._fields, name)

    def __dir__(self) -> Iterable[str]:
        return [*super().__dir__(), *self._fields]

    def __bool__(self) -> bool:
        """So that `assert result` can fail."""
        return self.ok

    def __str__(self) -> str:
        return self.report

    def __repr__(self) -> str:
        codes = dict.fromkeys(found.code for found in self.diagnostics)
        facts = [*self._facts(), "ok" if self.ok else "wrong", *codes]
        return f"<vusim.{type(self).__name__}: {', '.join(facts)}>"

    def __getstate__(self) -> dict[str, Any]:
        """A reference may be a lambda, so the request does not go to other processes."""
        return vars(self) | {"_request": None}

    def _facts(self) -> list[str]:
        return []

    def to_dict(self) -> dict[str, Any]:
        """The command's JSON, in plain dicts and lists."""
        document: dict[str, Any] = json.loads(self._json)
        return document

    def raise_for_errors(self) -> None:
        """Raises `Error`, with the report, unless it is `ok`."""
        __tracebackhide__ = True  # for pytest
        if not self.ok:
            raise Error(self.report, self.diagnostics)

    def _repr_html_(self) -> str:
        if self._page is None and self._request is not None:
            # A run records its timeline only when asked. Another result's page would mislead.
            with contextlib.suppress(Error):
                again, page = send_for_page(self._request)
                self._page = page if again.json == self._json else None
        if self._page is None:
            return f"<pre>{html.escape(self.report)}</pre>"
        return (
            f'<iframe sandbox="allow-scripts" title="vusim" style="{_FRAME_STYLE}" '
            f'srcdoc="{html.escape(self._page)}"></iframe>'
        )


def send_for_page(request: Request) -> tuple[Reply, str | None]:
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder, "page.html")
        reply = request.send("--html", str(path))
        return reply, path.read_text("utf-8", "replace") if path.exists() else None


class Run(Result):
    """One run. Its cycles are modelled, not measured, and None if errors kept it from running."""

    cycles: int | None
    time_us: float | None
    outputs: dict[str, NDArray[Any]]
    lines: list[Record]
    printed: str

    def __init__(self, reply: Reply, request: Request | None, page: str | None = None) -> None:
        super().__init__(reply, request, page)
        self.cycles = reply.document.get("cycles")
        self.outputs = Record({name: to_numpy(array) for name, array in reply.arrays.items()})

    def _facts(self) -> list[str]:
        return [] if self.cycles is None else [f"{self.cycles:,} cycles"]

    @property
    def rows(self) -> list[Row]:
        """One for each source line that issued an instruction."""
        return [
            {key: line[key] for key in ("file", "line", "text", "count", "working")}
            | {"stalled": sum(line.stalls.values())}
            for line in self._fields.get("lines", [])
        ]


class Check(Result):
    """A sweep's validation. `failures` are runs, smallest shape first."""

    checked: int
    skipped: int
    failed: int
    failures: list[Record]

    def _facts(self) -> list[str]:
        return [f"{self._fields.get(key, 0):,} {key}" for key in ("checked", "failed")]

    @property
    def smallest(self) -> Record | None:
        """The parameters of the smallest shape that fails."""
        failures = self._fields.get("failures")
        return failures[0].params if failures else None

    @property
    def rows(self) -> list[Row]:
        """One for each failure, with its first error."""
        return [
            {"program": run.program, **run.params}
            | {key: _first_error(run)[key] for key in ("code", "message")}
            for run in self._fields.get("failures", [])
        ]


class Comparison(Result):
    """Programs ranked at each point of a sweep."""

    points: list[Record]
    crossovers: list[Record]

    @property
    def rows(self) -> list[Row]:
        """One for each run; `error` is the code of its first error."""
        return [
            {"program": run.program, **point.params, "cycles": run.cycles}
            | {"best": run.program == point.best, "error": _first_error(run).code}
            for point in self._fields.get("points", [])
            for run in point.runs
        ]


class Tuning(Result):
    """The fastest right setting at each point of a sweep."""

    points: list[Record]

    @property
    def rows(self) -> list[Row]:
        """One for each setting at each point; one that was dropped has an `error` and no cycles."""
        return [
            {**point.params, **trial.setting, "cycles": trial.get("cycles")}
            | {"best": trial.setting == point.best, "error": trial.get("code")}
            for point in self._fields.get("points", [])
            for trial in point.ranking + point.dropped
        ]


class Plan(Result):
    """The fastest proved program, or for a range of shapes one in each of `points`."""

    name: str
    cycles: int
    source: str

    @property
    def rows(self) -> list[Row]:
        """One for each candidate, or for each shape of a range."""
        return [
            {key: value for key, value in plan.items() if key in _PLAN_COLUMNS}
            for plan in self._fields.get("points") or self._fields.get("candidates", [])
        ]


_PLAN_COLUMNS = ("shape", "name", "cycles", "cores", "scratch_bytes")
