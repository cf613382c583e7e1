"""A test that runs the vusim named by VUSIM in a scratch folder."""

import json
import os
import subprocess
import tempfile
import unittest
from pathlib import Path
from typing import Any


class VusimCase(unittest.TestCase):
    def setUp(self) -> None:
        scratch = tempfile.TemporaryDirectory()
        self.addCleanup(scratch.cleanup)
        self.folder = Path(scratch.name)

    def command(self, *words: str) -> "subprocess.CompletedProcess[str]":
        return subprocess.run(words, cwd=self.folder, capture_output=True, text=True, timeout=300)

    def run_program(self, text: str, *options: str) -> tuple[int, dict[str, Any]]:
        """The exit status and the JSON."""
        (self.folder / "p.vasm").write_text(text)
        done = self.command(os.environ["VUSIM"], "run", "p.vasm", "--json", *options)
        return done.returncode, json.loads(done.stdout)
