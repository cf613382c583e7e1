"""JSON objects with attributes, and the exception that carries findings."""

import json
from collections.abc import Iterable
from typing import Any


class Record(dict[str, Any]):
    """An object of the JSON: a dict whose fields are attributes too."""

    def __getattr__(self, name: str) -> Any:
        if name in self:
            return self[name]
        raise AttributeError(f"there is no field {name!r}; the fields are {', '.join(self)}")

    def __dir__(self) -> Iterable[str]:
        return [*super().__dir__(), *self]


class Diagnostic(Record):
    """An error or a warning. `vusim explain CODE` tells more about its code."""

    code: str
    severity: str
    file: str
    line: int
    column: int
    related_file: str | None
    related_line: int | None
    message: str
    fix: str
    notes: list[str]
    count: int


def parse(text: str) -> Record:
    def record(fields: list[tuple[str, Any]]) -> Record:
        made = Record(fields)
        return Diagnostic(made) if "severity" in made and "fix" in made else made

    document: Record = json.loads(text, object_pairs_hook=record)
    return document


class Error(Exception):
    """Bad input, a limit that was passed, or with `raise_for_errors` a wrong program."""

    def __init__(self, report: str, diagnostics: Iterable[Diagnostic] = ()) -> None:
        super().__init__(report)
        self.diagnostics = list(diagnostics)


def input_error(message: str, fix: str) -> Error:
    finding = Diagnostic(code="input", severity="error", file="", line=0, column=0, count=1)
    finding.update(related_file=None, related_line=None, message=message, fix=fix, notes=[])
    return Error(f"error: {message} [input]\n  fix: {fix}", [finding])
