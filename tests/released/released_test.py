"""Holds a build to what the release did.

    released_test.py BUILD_DIR             runs promises.txt against an installation of that build
    released_test.py BUILD_DIR --record    rewrites its facts; only for a build of the release

In promises.txt a line `$ COMMAND` runs in a copy of files/, and the indented facts below it must
still hold: its exit status, the fields of its JSON with their types, and the values that no timing
decides. After `$$`, each line of output is a fact. A build may add facts, but not lose one. To add
a promise, write its command and record with the release. Never edit a fact or a file to fit.
"""

import argparse
import hashlib
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
from collections.abc import Iterator
from pathlib import Path
from typing import Any

HERE = Path(__file__).resolve().parent
PROMISES = HERE / "promises.txt"
LONGEST_VALUE = 60

# Which members these have, or whether they are null, follows from the timing model.
MODELLED = re.compile(r"\.(stalls|confirmed|undetermined|unused|tied_to|assumed|left_out)$")
SETTLED = re.compile(
    r"^(format|ok|checked|skipped|failed|complete|measurements|programs\[\]\.name"
    r"|(launches\[\]\.)?(chip|params\.\w+|outputs\.\w+)|program|cores|instructions"
    r"|failures\[\]\.params|fix\.added|points\[\]\.skipped)$"
)
# Of each element of these arrays, the fields that are settled.
SETTLED_MEMBERS = {
    "diagnostics[]": ("code", "severity", "line"),
    "checks[]": ("buffer", "against", "ok"),
    "cases[]": ("id", "measured", "metric", "passes", "group", "origin", "use", "judge"),
}
JSON_TYPES = {dict: "object", list: "array", str: "string", bool: "boolean", type(None): "null"}


def spelt(value: Any) -> str:
    text = json.dumps(value)
    if len(text) <= LONGEST_VALUE * 2:
        return text
    return f"{text[:LONGEST_VALUE]}... {hashlib.sha256(text.encode()).hexdigest()[:12]}"


def facts_of_json(value: Any, path: str = "") -> Iterator[str]:
    if MODELLED.search("." + path):
        yield f"field {path}"
        return
    if SETTLED.search(path):
        yield f"{path} = {spelt(value)}"
        return
    if path:
        yield f"field {path}: {JSON_TYPES.get(type(value), 'number')}"
    if members := SETTLED_MEMBERS.get(path.removeprefix("launches[].")):
        yield f"{path} has {spelt([value.get(member) for member in members])}"
    if isinstance(value, dict):
        for key, member in value.items():
            yield from facts_of_json(member, f"{path}.{key}" if path else key)
    elif isinstance(value, list):
        for element in value:
            yield from facts_of_json(element, f"{path}[]")


def observe(line: str, folder: Path, prefix: Path) -> tuple[list[str], str]:
    """The facts of one command, and what it wrote to standard error."""
    marker, command = line.split(" ", 1)
    environment = os.environ | {"PATH": f"{prefix}/bin:{os.environ['PATH']}", "PREFIX": str(prefix),
                                "XDG_CACHE_HOME": str(folder / "cache"), "LC_ALL": "C"}
    script = f"source {HERE / 'helpers.sh'}; {command}"
    done = subprocess.run(["bash", "-o", "pipefail", "-c", script], cwd=folder, env=environment,
                          stdin=subprocess.DEVNULL, capture_output=True, text=True, timeout=300)
    facts = [f"exit {done.returncode}"]
    if marker == "$$":
        facts += [f"| {text.strip()}" for text in done.stdout.splitlines()]
    elif done.stdout.startswith("{"):
        facts += facts_of_json(json.loads(done.stdout))
    return list(dict.fromkeys(facts)), done.stderr


def read_promises() -> list[tuple[str, list[str]]]:
    """Each line that is no fact, with the facts below it."""
    promises: list[tuple[str, list[str]]] = []
    for line in PROMISES.read_text().splitlines():
        if line.startswith("  "):
            promises[-1][1].append(line[2:])
        else:
            promises.append((line, []))
    return promises


def record(folder: Path, prefix: Path) -> None:
    lines = []
    known_fields: set[str] = set()
    for line, _ in read_promises():
        lines.append(line)
        if line.startswith("##"):
            known_fields.clear()  # within a section, a field is promised once
        if line.startswith("$"):
            facts, _ = observe(line, folder, prefix)
            lines += [f"  {fact}" for fact in facts if fact not in known_fields]
            known_fields.update(fact for fact in facts if fact.startswith("field "))
    PROMISES.write_text("\n".join(lines) + "\n")


def count_broken(folder: Path, prefix: Path) -> int:
    commands = [promise for promise in read_promises() if promise[0].startswith("$")]
    broken = 0
    for line, promised in commands:
        facts, errors = observe(line, folder, prefix)
        lost = [fact for fact in promised if fact not in facts] if promised else ["(not recorded)"]
        if lost:
            broken += 1
            print(line, f"gave {facts[0]}, and no longer:", *lost, errors[-2000:], sep="\n  ")
    print(f"released: {len(commands) - broken} promises kept, {broken} broken")
    return broken


def main() -> int:
    parser = argparse.ArgumentParser(usage=__doc__)
    parser.add_argument("build")
    parser.add_argument("--record", action="store_true")
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        prefix = Path(scratch, "prefix")
        subprocess.run(["cmake", "--install", arguments.build, "--prefix", prefix], check=True,
                       stdout=subprocess.DEVNULL)
        folder = Path(shutil.copytree(HERE / "files", Path(scratch, "files")))
        if arguments.record:
            record(folder, prefix)
            return 0
        return 1 if count_broken(folder, prefix) else 0


if __name__ == "__main__":
    sys.exit(main())
