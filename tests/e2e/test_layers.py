"""The rule that includes start at the root and point only down. No program is run."""

import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
LAYERS = ["shared/data", "shared/low", "shared/high", "wsl/os", "win/os"]


def check(root):
    done = subprocess.run([sys.executable, "-B", ROOT / "scripts/check_layers.py", root],
                          capture_output=True, encoding="utf-8")
    return done.returncode, done.stdout + done.stderr


class Layers(unittest.TestCase):
    def check_with(self, file, text):
        """Checks a small tree, in which each layer has an a.h, with this file added."""
        files = {f"{layer}/a.h": "" for layer in [*LAYERS, "tests"]}
        files["scripts/layers.txt"] = "# Lowest first.\n\n" + "  Its job\n".join(LAYERS)
        files["shared/data/cuda.json"] = "{}"
        files[file] = text
        with tempfile.TemporaryDirectory() as root:
            for name, content in files.items():
                Path(root, name).parent.mkdir(parents=True, exist_ok=True)
                Path(root, name).write_text(content)
            return check(root)

    def test_this_tree_keeps_the_rule(self):
        self.assertEqual(check(ROOT), (0, ""))

    def test_what_points_down_passes(self):
        for file, header in [("shared/high/b.c", '"shared/low/a.h"'),
                             ("shared/low/b.c", '"shared/low/a.h"'),
                             ("shared/low/b.c", '"shared/data/cuda.h"'),
                             ("shared/low/b.c", "<sys/stat.h>"),
                             ("win/os/b.c", '"shared/high/a.h"'),
                             ("tests/b.c", '"win/os/a.h"')]:
            self.assertEqual(self.check_with(file, f"#include {header}\n"), (0, ""), header)

    def test_any_other_include_is_named_with_its_line(self):
        for file, header, cause in [("shared/low/b.h", '"shared/high/a.h"', "points up"),
                                    ("shared/low/b.c", "<shared/high/a.h>", "points up"),
                                    ("shared/high/b.c", '"wsl/os/a.h"', "is out of reach"),
                                    ("win/os/b.c", '"wsl/os/a.h"', "is out of reach"),
                                    ("wsl/os/b.c", '"tests/a.h"', "is out of reach"),
                                    ("shared/low/b.c", '"a.h"', "is no path from"),
                                    ("tests/b.c", '"low/a.h"', "is no path from"),
                                    ("shared/low/b.c", '"shared/low/../high/a.h"', "is no path"),
                                    ("shared/low/b.c", '"shared/data/rocm.h"', "is no path")]:
            code, said = self.check_with(file, f"\n#include {header}\n")
            self.assertEqual(code, 1, header)
            self.assertIn(f"{file}:2: {header[1:-1]} {cause}", said)

    def test_the_list_names_exactly_the_folders_that_hold_c(self):
        self.assertEqual(self.check_with("shared/new/b.c", ""),
                         (1, "shared/new: this folder needs a place in scripts/layers.txt\n"))
        self.assertEqual(self.check_with("scripts/layers.txt", "\n".join([*LAYERS, "wsl/gone"])),
                         (1, "scripts/layers.txt: wsl/gone holds no C\n"))
