"""One call of the simulator, put together from keywords."""

import difflib
import functools
import os
import threading
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from . import _native, _words
from ._arrays import View, is_array
from ._records import Error, Record, input_error, parse
from ._references import Reference

EXECUTABLE = os.fspath(Path(__file__).absolute().with_name("bin") / "vusim")

_BAD_INPUT = 2
# Keywords that are not their option's name.
_KEYWORDS = {"-I": "include_dirs", "--define": "defines", "--from": "from_"}
# These come from the functions' own parameters.
_NO_KEYWORDS = ("-D", "--in", "--over", "--json")
# Of an array that is no larger, a result keeps a copy for its page.
_MOST_COPIED_BYTES = 1 << 20


@dataclass(frozen=True)
class Program:
    """A program that is in no file. The paths in it start at the folder in `name`."""

    text: str
    name: str = "program.vasm"


ProgramLike = str | os.PathLike[str] | Program
References = Callable[..., Any] | Mapping[str, Callable[..., Any]]


@dataclass(frozen=True)
class Reply:
    json: str
    document: Record
    report: str
    arrays: dict[str, _native.Array]


@functools.cache
def _options() -> dict[str, dict[str, Record]]:
    """For each command, its options by their keywords. The command line is asked for them."""
    return {
        command: {
            _KEYWORDS.get(name, name.lstrip("-").replace("-", "_")): Record(option, name=name)
            for name, option in options.items()
            if name not in _NO_KEYWORDS
        }
        for command, options in Request("options").send().document.commands.items()
    }


def _unknown_keyword(command: str, keyword: str) -> Error:
    names = sorted({name.removeprefix("no_") for name in _options()[command]})
    nearest = difflib.get_close_matches(keyword, [*names, "params", "inputs", "reference"], 1, 0.7)
    return input_error(
        f"there is no option {keyword!r} here",
        f"did you mean {nearest[0]}?" if nearest else f"the options are {', '.join(names)}",
    )


def _option_words(command: str, keyword: str, value: Any) -> list[str]:
    known = _options()[command]
    option, opposite = known.get(keyword), known.get(f"no_{keyword}")
    if option is None and opposite is None:
        raise _unknown_keyword(command, keyword)
    if value is None:
        return []
    if option is None or option.is_flag:
        if not isinstance(value, (bool, np.bool_)):
            raise input_error(f"{keyword} cannot be {value!r}", "give True or False")
        chosen = option if value else opposite
        return [chosen.name] if chosen else []
    if isinstance(value, bool):
        raise input_error(f"{keyword} cannot be {value}", "give it a value, or leave it out")
    values = _words.words(keyword, value) if option.repeats else [_words.word(keyword, value)]
    return [word for one in values for word in (option.name, one)]


def _items(keyword: str, mapping: Mapping[str, Any] | None) -> Iterable[tuple[str, Any]]:
    if mapping is None:
        return ()
    if not isinstance(mapping, Mapping) or not all(isinstance(key, str) for key in mapping):
        raise input_error(f"{keyword} is no dict of names", f"write {keyword}={{'NAME': ...}}")
    return mapping.items()


@dataclass
class Request:
    command: str
    words: list[str] = field(default_factory=list)
    options: list[str] = field(default_factory=list)
    file_options: list[str] = field(default_factory=list)  # those that write files
    texts: dict[str, str] = field(default_factory=dict)
    inputs: dict[str, View] = field(default_factory=dict)
    buffers: dict[str, View] = field(default_factory=dict)
    arguments: dict[str, str] = field(default_factory=dict)
    references: dict[str, tuple[Reference, float | None, float | None, str]] = field(
        default_factory=dict
    )
    keep: list[str] = field(default_factory=list)

    def add_programs(self, programs: ProgramLike | Iterable[ProgramLike]) -> None:
        is_one = isinstance(programs, str) or not isinstance(programs, Iterable)
        for program in [programs] if is_one else programs:  # type: ignore[union-attr]
            if isinstance(program, Program):
                name, count = program.name, 1
                while name in self.words:
                    count += 1
                    name = f"{program.name} ({count})"
                self.texts[name] = program.text
            else:
                name = _words.word("a program", program)
                if "\n" in name:
                    raise input_error("a program's name has several lines", "use Program(text)")
            self.words.append(name)

    def add_options(self, options: Mapping[str, Any]) -> None:
        for keyword, value in options.items():
            words = _option_words(self.command, keyword, value)
            writes = _options()[self.command].get(keyword, Record()).get("writes")
            (self.file_options if writes else self.options).extend(words)

    def add_sweep(self, keyword: str, option: str, params: Mapping[str, Any] | None) -> None:
        for name, values in _items(keyword, params):
            self.options += [option, f"{name}={_words.sweep(f'{keyword}[{name!r}]', values)}"]

    def add_inputs(self, inputs: Mapping[str, Any] | None) -> None:
        for name, value in _items("inputs", inputs):
            if isinstance(value, (str, os.PathLike)):
                self.options += ["--in", f"{name}={_words.word(name, value)}"]
            else:
                self.inputs[name] = View.of(name, value).dense()

    def add_arguments(self, arguments: Mapping[str, Any] | None) -> dict[str, View]:
        """Gives the caller's arrays. One that is given twice is one buffer."""
        own: dict[str, View] = {}
        for name, value in _items("arguments", arguments):
            if isinstance(value, np.ndarray) and value.dtype.names:
                self.arguments[name] = _words.argument(
                    name, value.astype(value.dtype.newbyteorder("=")).tobytes()
                )
            elif not is_array(value):
                self.arguments[name] = _words.argument(name, value)
            else:
                view = View.of(name, value)
                same = [other.name for other in own.values() if view.is_same(other)]
                if same:
                    self.arguments[name] = same[0]
                else:
                    own[name], self.buffers[name] = view, view.dense()
        return own

    def add_references(
        self, given: References | None, rtol: float | None, atol: float | None
    ) -> None:
        for name, tolerance in (("rtol", rtol), ("atol", atol)):
            if tolerance is not None and given is None:
                raise input_error(
                    f"{name} is for a reference", "give one, or put it in the .expect"
                )
            if tolerance is not None and not (np.isreal(tolerance) and tolerance >= 0):
                raise input_error(f"{name} cannot be {tolerance!r}", "give a number from 0 up")
        functions = given if given is None or isinstance(given, Mapping) else {"": given}
        for buffer, function in _items("reference", functions):
            reference = Reference(function)
            self.references[buffer] = (reference, rtol, atol, reference.name)

    def for_later(self) -> "Request":
        """The same call, without writing files, and with copies of the arrays that are small."""

        def copies(views: dict[str, View]) -> dict[str, View]:
            return {
                name: View(name, view.elements.copy(), view.is_bf16)
                if view.elements.nbytes <= _MOST_COPIED_BYTES
                else view
                for name, view in views.items()
            }

        return replace(
            self, file_options=[], inputs=copies(self.inputs), buffers=copies(self.buffers)
        )

    def send(self, *more_options: str) -> Reply:
        status, json, report_bytes, arrays = _native.call(
            os.fsencode(EXECUTABLE),
            self.command,
            [os.fsencode(word) for word in self.words],
            [os.fsencode(word) for word in (*self.options, *self.file_options, *more_options)],
            self.texts,
            {name: view.span() for name, view in self.inputs.items()},
            {name: view.span() for name, view in self.buffers.items()},
            self.arguments,
            self.references,
            self.keep,
            threading.current_thread() is threading.main_thread(),
        )
        report = report_bytes.decode(errors="replace").rstrip()
        if not json:
            raise input_error(
                report, "install any library that it names; if it was killed, use smaller arrays"
            )
        document = parse(json)
        if status == _BAD_INPUT:
            raise Error(report, document.diagnostics)
        return Reply(json, document, report, arrays)
