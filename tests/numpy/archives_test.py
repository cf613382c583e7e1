"""Tensors from .npz and .safetensors files, sound and damaged."""

import json
import os
import struct
import unittest
import zipfile
from typing import Any

import numpy as np
from vusim_case import VusimCase

X = np.arange(24, dtype=np.float32).reshape(2, 3, 4)
STORED_TYPES = {"F16": "f2", "F32": "f4", "F64": "f8", "I8": "i1", "U8": "u1", "I16": "i2",
                "U16": "u2", "I32": "i4", "U32": "u4", "I64": "i8", "U64": "u8"}


def framed(header: Any, data: bytes = b"") -> bytes:
    text = json.dumps(header).encode() + b"   "
    return struct.pack("<Q", len(text)) + text + data


def safetensors(**tensors: tuple[str, np.ndarray]) -> bytes:
    header: dict[str, Any] = {"__metadata__": {"format": "pt"}}
    data = b""
    for name, (dtype, array) in tensors.items():
        offsets = [len(data), len(data) + array.nbytes]
        header[name] = {"dtype": dtype, "shape": array.shape, "data_offsets": offsets}
        data += array.tobytes()
    return framed(header, data)


class ArchivesTest(VusimCase):
    def load(self, file: str, declaration: str = "f32[2, 3, 4]") -> tuple[int, dict[str, Any]]:
        return self.run_program(f".in x gm {declaration}", f"--in=x={file}", "--out=x=o.npy")

    def assert_loads(self, file: str, wanted: np.ndarray, declared: str = "f32[2, 3, 4]") -> None:
        status, run = self.load(file, declared)
        self.assertEqual((status, run["diagnostics"]), (0, []), file)
        np.testing.assert_array_equal(np.load(self.folder / "o.npy"), wanted, strict=True)

    def assert_refused(self, file: str, cause: str) -> None:
        status, run = self.load(file)
        error = run["diagnostics"][0]
        self.assertEqual(status, 2, cause)
        self.assertIn(cause, f"{error['message']}; {error['fix']}")
        self.assertIn(file.split(":")[0], error["file"])

    def write(self, name: str, content: bytes) -> str:
        (self.folder / name).write_bytes(content)
        return name

    def test_takes_the_named_tensor_or_the_only_one(self) -> None:
        others = {"a": X + 1, "dense/kernel:0": X + 2, "权重": X + 3}
        np.savez(self.folder / "stored.npz", x=X, **others)
        np.savez_compressed(self.folder / "deflated.npz", x=X, **others)
        self.write("m.safetensors", safetensors(x=("F32", X), **{
            name: ("F32", array) for name, array in others.items()}))
        for file in ("stored.npz", "deflated.npz", "m.safetensors"):
            self.assert_loads(file, X)
            for name, array in others.items():
                self.assert_loads(f"{file}:{name}", array)
            self.assert_refused(f"{file}:dense/kernal:0", f"{file}:dense/kernel:0")
        np.savez(self.folder / "one.npz", X)
        self.assert_loads("one.npz", X)
        self.assert_refused("one.npz:x", "the file has arr_0")
        self.assert_loads(self.write("ONE.SafeTensors", safetensors(w=("F32", X))), X)
        np.savez(self.folder / "two.npz", a=X, b=X)
        self.assert_refused("two.npz", "no tensor is named 'x'; the file has a, b")

    def test_a_file_with_a_colon_in_its_name_is_that_file(self) -> None:
        np.save(self.folder / "a.npz:b.npy", X)
        self.assert_loads("a.npz:b.npy", X)

    def test_converts_every_type(self) -> None:
        tensors = {name: (name, X.astype(code)) for name, code in STORED_TYPES.items()}
        tensors["BF16"] = ("BF16", (X.view(np.uint32) >> 16).astype(np.uint16))
        self.write("m.safetensors", safetensors(BOOL=("BOOL", X > 5), **tensors))
        for name in tensors:
            self.assert_loads(f"m.safetensors:{name}", X)
        self.assert_loads("m.safetensors:BOOL", (X > 5).astype(np.float32))
        self.assert_loads("m.safetensors:BF16", X, "bf16[2, 3, 4]")

    def test_shapes_and_orders(self) -> None:
        np.savez(self.folder / "a.npz", fortran=np.asfortranarray(X), big=X.astype(">f8"),
                 rows=X.reshape(6, 4), flat=X.ravel(), ones=X.reshape(2, 1, 3, 4), scalar=7,
                 swapped=X.reshape(3, 2, 4), objects=np.array([{}]))
        for name in ("fortran", "big", "rows", "flat", "ones"):
            self.assert_loads(f"a.npz:{name}", X)
        self.assert_loads("a.npz:fortran", X.reshape(6, 4), "f32[6, 4]")
        self.assert_loads("a.npz:scalar", np.float32([7]), "f32[1]")
        self.assert_refused("a.npz:swapped", "shape (3, 2, 4), but x is f32[2, 3, 4]")
        self.assert_refused("a.npz:objects", "'|O'")

    def test_only_the_chosen_tensor_counts_against_the_limit(self) -> None:
        size = 2 << 30
        head = framed({"x": {"dtype": "F32", "shape": X.shape, "data_offsets": [0, 96]},
                       "w": {"dtype": "U8", "shape": [size], "data_offsets": [96, 96 + size]}})
        os.truncate(self.folder / self.write("big.safetensors", head + X.tobytes()),
                    len(head) + 96 + size)
        self.assert_loads("big.safetensors", X)
        self.assert_refused("big.safetensors:w", "larger than the limit")

    def test_damaged_npz(self) -> None:
        for save in (np.savez, np.savez_compressed):
            save(self.folder / "a.npz", x=np.random.default_rng(0).random(X.shape, np.float32))
            whole = (self.folder / "a.npz").read_bytes()
            for length in (1, 40, len(whole) // 2, len(whole) - 20):
                self.assert_refused(self.write("cut.npz", whole[:length]), "not a readable .npz")
            flipped = bytearray(whole)
            flipped[whole.index(b"PK\1\2") - 10] ^= 1
            self.assert_refused(self.write("flipped.npz", flipped), "not a readable .npz")
        self.assert_refused(self.write("renamed.npy", whole), "end its name in .npz")
        self.assert_refused(self.write("empty.npz", b""), "not a readable .npz")
        causes = {"data.pkl": "holds no tensor", "x.npy": "lacks NumPy's signature"}
        for member, cause in causes.items():
            with zipfile.ZipFile(self.folder / "other.npz", "w") as archive:
                archive.writestr(member, "text")
            self.assert_refused("other.npz", cause)
        self.assert_refused("missing.npz:x", "cannot read")
        (self.folder / "folder.npz").mkdir()
        self.assert_refused("folder.npz", "cannot read")

    def test_damaged_safetensors(self) -> None:
        def entry(**changes: Any) -> bytes:
            fields = {"dtype": "F32", "shape": X.shape, "data_offsets": [0, 96]} | changes
            return framed({"x": fields}, X.tobytes())

        for content, cause in (
            (b"", "no header"),
            (b"version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
            (b"\xff" * 30, "promises a header"),
            (entry()[:30], "promises a header"),
            (entry()[:-1], "ends at byte 96 of the data, which has 95"),
            (struct.pack("<Q", 3) + b"{{{", "no JSON object"),
            (framed([1]), "no JSON object"),
            (framed({}), "holds no tensor"),
            (framed({"x": 3}), "lacks a type"),
            (entry(dtype=4), "lacks a type"),
            (entry(shape=[-2, -12]), "lacks a type"),
            (entry(shape=[1] * 9999), "lacks a type"),
            (entry(data_offsets=[0, 2**64 - 1]), "lacks a type"),
            (entry(data_offsets=[96, 0]), "offsets span -96"),
            (entry(shape=[2**62, 4, 24]), "offsets span 96"),
            (entry(dtype="F8_E4M3"), "F8_E4M3, which is not read"),
        ):
            self.assert_refused(self.write("bad.safetensors", content), cause)

    def test_archives_are_not_written(self) -> None:
        status, run = self.run_program(".in x gm f32[1]", "--out=x=o.npz")
        self.assertEqual(status, 2)
        self.assertIn("read, but not written", run["diagnostics"][0]["message"])

    def test_an_app_takes_its_shape_from_a_tensor(self) -> None:
        (self.folder / "k.asc").write_text(
            '#include "kernel_operator.h"\n__global__ __aicore__ void k(GM_ADDR x, GM_ADDR y) {}\n')
        built = self.command(os.environ["VUSIM"], "cc", "k.asc", "-o", "app")
        self.assertEqual(built.returncode, 0, built.stderr)
        np.savez_compressed(self.folder / "a.npz", x=X, y=X + 1)
        self.write("m.safetensors", safetensors(w=("F16", X.astype("f2")), v=("F32", X)))
        done = self.command("./app", "--in=x=a.npz", "--in=y=m.safetensors:w", "--out=x=x.npy",
                            "--out=y=y.npy")
        self.assertEqual(done.returncode, 0, done.stderr)
        np.testing.assert_array_equal(np.load(self.folder / "x.npy"), X, strict=True)
        np.testing.assert_array_equal(np.load(self.folder / "y.npy"), X.astype("f2"), strict=True)


if __name__ == "__main__":
    unittest.main()
