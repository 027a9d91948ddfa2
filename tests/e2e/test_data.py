"""The files in shared/data: their checks, the rule that keeps versions there, and made-up rows."""

import json
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from sim.mirror import nccl_files, toolkit_parts
from sim.pc import COMPANION
from sim.software import Environment, defines, library

from .changes import MirrorTest

ROOT = Path(__file__).resolve().parents[2]
CUDNN_NUMBERS = ("MAJOR", "MINOR", "PATCHLEVEL")


def script(name, *arguments):
    return subprocess.run([sys.executable, "-B", ROOT / "scripts" / name, *arguments],
                          capture_output=True, encoding="utf-8")


class Tables(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.data = shutil.copytree(ROOT / "shared/data", self.folder / "data")

    def make(self):
        return script("tables", self.folder / "c", *sorted(self.data.glob("*.json")))

    def refuses(self, name, old, new, *parts):
        path = self.data / name
        text = path.read_text(encoding="utf-8")
        with self.subTest(new):
            self.assertIn(old, text)
            path.write_text(text.replace(old, new, 1), encoding="utf-8")
            result = self.make()
            path.write_text(text, encoding="utf-8")
            self.assertEqual((result.returncode, result.stderr.count("\n")), (1, 1), result.stderr)
            for part in parts:
                self.assertIn(part, result.stderr)

    def test_the_data_is_sound_and_a_new_row_changes_no_header(self):
        result = self.make()
        self.assertEqual((result.returncode, result.stderr), (0, ""))
        before = {path: path.stat().st_mtime_ns for path in (self.folder / "c").glob("*.h")}
        shutil.copy(ROOT / "tests/made_up/cuda_41.json", self.data)
        self.assertEqual(self.make().stderr, "")
        self.assertIn('"libcudart.so.41"', (self.folder / "c/tables.c").read_text(encoding="utf-8"))
        self.assertEqual({path: path.stat().st_mtime_ns for path in before}, before)

    def test_a_bad_row_is_named_with_its_file(self):
        row = '{"branch": 390, "cuda": "9.1", "source": "cuda-notes"}'
        good = json.loads(row)
        for change, problem in [
                ({"cuda": None}, 'it lacks "cuda"'),
                ({"source": None}, 'it lacks "source"'),
                ({"cuda": 9.1}, '"cuda" holds 9.1, which is no version'),
                ({"cuda": "v9"}, "\"cuda\" holds 'v9', which is no version"),
                ({"cdua": "9.1"}, '"cdua" is no column'),
                ({"source": "hearsay"}, 'the source "hearsay" is not in sources.json'),
                ({"source": "smi-banners"}, "it has no first-hand source, so mark it"),
                ({"assumed": ["gcc"]}, '"assumed" must be true, or a list of columns'),
                ({"reported": False}, '"reported" must be true')]:
            bad = {name: value for name, value in {**good, **change}.items() if value is not None}
            self.refuses("drivers.json", row, json.dumps(bad),
                         f"drivers.json: driver_branches, row 3 (390): {problem}")

    def test_order_ranges_and_references(self):
        self.refuses("drivers.json", '"branch": 390', '"branch": 380', "row 3 (380)", "of order")
        self.refuses("drivers.json", '"branch": 390', '"branch": 384', "row 3", "same branch")
        self.refuses("cuda.json", '"highest_sm": 62', '"highest_sm": 10',
                     'cuda_releases, row 1 (8.0): "lowest_sm" lies beyond "highest_sm"')
        self.refuses("drivers.json", '"cuda": "9.1"', '"cuda": "9.3"',
                     'cuda.json: cuda_releases, row 3 (9.1): its cuda "9.1" has no row in driver_')
        self.refuses("archives.json", '"group": "compiler"', '"group": "tools"', "must be compiler")
        self.refuses("jax.json", '"cuda": "12.3"', '"cuda": "12.7"',
                     "jax.json: gpu_packages, row 1 (jax), builds, row", "no row in cuda_releases")

    def test_a_bad_file_table_source_or_macro(self):
        self.refuses("cudnn.json", '"rows": [', '"rows": [,', "cudnn.json: ", "line ")
        self.refuses("cudnn.json", '"first": "5.1",', '"first": "5.1", "first": "5",', "twice")
        self.refuses("cudnn.json", '"first": "version"', '"first": "date"', 'unknown kind "date"')
        self.refuses("jax.json", '"gpu_packages"', '"gpu_package"', "no file declares this table")
        self.refuses("sources.json", '"rows": [', '"rows": [{"key": "a", "where": "b"},',
                     "sources, row 1 (a): no row has this source")
        self.refuses("milestones.json", '"LIKELY_FIRST', '"FIRST', "must start with LIKELY_")

    def test_no_source_is_a_place_on_one_machine(self):
        sources = json.loads((self.data / "sources.json").read_text(encoding="utf-8"))
        for row in sources["sources"]["rows"]:
            self.assertNotRegex(row["where"], r"(^|\s)(/|~|\.\./|[A-Z]:\\)|localhost")


class VersionLiterals(unittest.TestCase):
    def found_in(self, code):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "a.c").write_text(f"/* one\n two */\n{code}\n")
            result = script("version_literals.py", folder)
        self.assertEqual(result.returncode, int(result.stdout != ""), result.stderr)
        return result.stdout

    def test_each_kind_is_found(self):
        for code in ('f("12.8");', 'f("nvidia/cu13");', 'f("numpy<2");', 'f("libcudnn.so.9");',
                     'version_compare(f(a, b), "11")', "version_part(a->cuda, 0) >= 13",
                     "if (givens->newest_sm < 75)", "enum { FIRST_BUILD_WITH_GPU = 19044 };",
                     '#define OLDEST_DRIVER "495"', "c == '\"' && f(\"2.1\", '\"')"):
            self.assertIn("a.c:3: a version belongs in shared/data", self.found_in(code), code)

    def test_comments_messages_and_other_numbers_pass(self):
        self.assertEqual(self.found_in(
            '/* CUDA 12.8, "11" */ f(TR("As in " NAME " cuda=12.6"), "libcuda.so.1", "%.1f", "1");'
            "version_part(a, 1) > 0 && sm > 0; enum { FIRST_CAPACITY = 4 };"), "")


class MadeUpCuda(MirrorTest):
    """tests/made_up has the rows of a CUDA 41, with its driver, GPU and cuDNN."""

    def setUp(self):
        super().setUp()
        program = self.pc.workshop.linux_double("made_up/wslcuda_made_up")
        self.distro.write(COMPANION, program.read_bytes(), 0o755)
        self.pc.gpu("900.50", 41000, cards=[("20.0", 0, "NVIDIA Future")])

    def test_it_is_planned_installed_and_judged(self):
        plan = self.pc.in_distro("plan", "cuda", "cudnn", "--json").json["plan"]
        self.assertEqual((plan["cuda"], plan["cudnn"]), ("41.0", "20.2.1"))
        self.exits(self.pc.in_distro("plan", "cuda=41.0", "--driver", "900.15"), 1, "900.20")
        self.exits(self.pc.in_distro("plan", "cuda=41.0", "--capability", "8.6"), 1, "is 13.5")
        self.mirror.publish("cuda", "41.0.3", toolkit_parts("41.0.3"))
        files = {"include/cudnn_version.h": defines("CUDNN", CUDNN_NUMBERS, "20.2.1"),
                 **{f"lib/{name}": library(name)
                    for name in ("libcudnn.so.20", "libcudnn_graph.so.20")}, "include/cudnn.h": ""}
        self.mirror.publish("cudnn", "20.2.1", {"cudnn": files}, "cuda41")
        self.exits(self.install("cuda", "cudnn"), 0, "cuda-41.0")
        report = self.distro_status("--local")
        self.finds(report, "toolkit.driver", "ok", "covers 41.0")
        self.finds(report, "toolkit.gpu", "ok", "compiles for compute capability 20.0")
        self.finds(report, "cudnn.installed", "ok", "20.2.1")

    def test_its_wheels_and_library_names_are_known(self):
        environment = Environment(self.distro)
        environment.tensorflow("9.0.0", "41.0", "20")
        self.distro.write(f"{environment.site}/nvidia/cu41/bin/nvcc", "#!/bin/sh\n", 0o755)
        self.distro.write(f"{environment.site}/nvidia/cu41/include/cuda.h",
                          "#define CUDA_VERSION 41000\n")
        report = self.distro_status("--local")
        self.finds(report, "python.tensorflow", "fail", "libcufft.so.33")
        self.assertIn(f"{environment.site}/nvidia/cu41", json.dumps(report["facts"]))


class NewRows(MirrorTest):
    def test_nccl_is_found_without_a_listing(self):
        self.mirror.publish("nccl", "2.30.7-cuda12.9", {"nccl": nccl_files("2.30.7")})
        self.exits(self.install("cuda=12.6", "nccl"), 0)
        self.finds(self.distro_status("--local"), "nccl.installed", "ok", "2.30.7")

    def test_the_toolkit_is_chosen_for_the_headers_of_glibc(self):
        self.distro.write("/usr/include/features.h", "/* filler */\n" * 1500 +
                          "#define\t__GLIBC__\t2\n#define\t__GLIBC_MINOR__\t43\n")
        self.exits(self.install("cuda", "--dry-run"), 0, "cuda-13.0", "math_functions.h")
        self.exits(self.install("cuda=12.6", "--dry-run"), 0, "math_functions.h")
