"""Usage: real_glibc.py BUILD_FOLDER CACHE_FOLDER [WORD]. Holds wslcuda's reading and mending of
math_functions.h against real nvcc: conda-forge's 12.9 and this machine's own, with the headers of
newer Debian suites laid over /usr/include in a mount namespace. It also holds the verdict on an
executable stack against those suites' loaders. Needs root."""

import itertools
import json
import re
import shutil
import subprocess
import unittest
from pathlib import Path

import real
from real_install import NOBODY, NVCC, AsUser
from sim.binaries import binary
from sim.mirror import Mirror

SCRIPTS = Path(__file__).resolve().parents[1] / "scripts"
SUITES = ("trixie", "forky")
PROGRAM = """#include <cmath>
#include <cstdio>
__global__ void k(double *x) { *x = rsqrt(*x) + cospi(*x) + sinpif(*x) + rsqrtf(*x); }
int main() { k<<<1, 1>>>(0); puts("built"); }
"""
IN_NAMESPACE = ('mount -t overlay none -o "lowerdir=$0:/usr/include" /usr/include && '
                f'exec setpriv --reuid={NOBODY} --regid={NOBODY} --clear-groups "$@"')
COMPILER = ("bin/nvcc*", "bin/cudafe++", "bin/ptxas", "bin/fatbinary", "bin/nvlink", "bin/crt",
            "nvvm/bin", "nvvm/libdevice")


def headers_of(suite):
    folder = real.CACHE / f"libc-{suite}"
    subprocess.run([SCRIPTS / "debian-package", folder, suite, "libc6-dev"], check=True)
    return folder / "usr/include"


class WithHeaders(AsUser):
    suite = None

    def terminal(self, line, codes=(0,)):
        if not self.suite:
            return super().terminal(line, codes)
        done = subprocess.run(
            ["unshare", "-m", "sh", "-c", IN_NAMESPACE, headers_of(self.suite), "bash", "-c",
             f". ~/.bashrc 2>/dev/null; {line}"],
            env=self.env, cwd=self.home, text=True, stdin=subprocess.DEVNULL, capture_output=True)
        self.assertIn(done.returncode, codes, done.stdout + done.stderr)
        return done.stdout


class ExecutableStack(WithHeaders):
    def loads(self, module, tunables):
        folder = real.CACHE / f"libc6-{self.suite}"
        subprocess.run([SCRIPTS / "debian-package", folder, self.suite, "libc6"], check=True)
        libraries = folder / "usr/lib/x86_64-linux-gnu"
        return subprocess.run(
            [libraries / "ld-linux-x86-64.so.2", "--library-path", libraries, "/usr/bin/python3",
             "-c", "import ctypes, sys; ctypes.CDLL(sys.argv[1])", module],
            env={"GLIBC_TUNABLES": tunables}, capture_output=True).returncode == 0

    def test_the_status_agrees_with_the_loader(self):
        self.terminal("python3 -m venv --without-pip ml")
        site, = self.home.glob("ml/lib/*/site-packages")
        (site / "splat-1.dist-info").mkdir()
        (site / "splat-1.dist-info/METADATA").write_text("Name: splat\nVersion: 1\n")
        (site / "splat-1.dist-info/RECORD").write_text("splat.so,,\n")
        outcomes = set()
        for self.suite, mark, tunables in itertools.product(
                SUITES, ("execstack", "noexecstack"), ("", "glibc.rtld.execstack=2")):
            (site / "splat.so").write_bytes(binary("splat.so", kernels="sm_86", flags=("-z", mark)))
            report = json.loads(self.terminal(
                f"GLIBC_TUNABLES={tunables} wslcuda --json --env ml", codes=(0, 1)))
            check, = (each for each in report["checks"] if each["id"] == "python.packages")
            loads = self.loads(site / "splat.so", tunables)
            self.assertEqual("executable stack" not in check["summary"], loads, check)
            outcomes.add(loads)
        self.assertEqual(outcomes, {True, False})


@unittest.skipUnless(NVCC, "this machine has no toolkit")
class NewGlibc(WithHeaders):
    def setUp(self):
        super().setUp()
        (self.home / "a.cu").write_text(PROGRAM)
        self.mirror = Mirror()
        self.addCleanup(self.mirror.close)

    def toolkits(self):
        """Each as its release, and a folder that holds only it."""
        conda = real.CACHE / "nvcc129"
        subprocess.run([SCRIPTS / "conda-env", conda, "cuda-nvcc-impl=12.9"], check=True)
        own = Path(NVCC).resolve().parents[1]
        for root, rest in [(conda, ("targets",)),
                           (own, ("include", "lib64/libcudart*", "lib64/libcudadevrt.a"))]:
            release = re.search(r"release (\d+\.\d+)", real.output(root / "bin/nvcc", "-V"))[1]
            folder = self.folder / release
            folder.mkdir()
            names = [path.relative_to(root) for each in COMPILER + rest for path in root.glob(each)]
            subprocess.run(["cp", "-RH", "--parents", *names, folder], cwd=root, check=True)
            yield release, folder

    def compiles(self):
        """Also as CMake does it, where gcc follows the links among the headers."""
        for options in ("", '-isystem "$(dirname "$(find -L $CUDA_HOME -name cuda_runtime.h '
                        '| sort | tail -n 1)")"'):
            self.assertEqual(self.terminal(f"nvcc a.cu {options} && ./a.out"), "built\n")

    def check(self):
        report = json.loads(self.terminal("wslcuda --json", codes=(0, 1)))
        return next(each for each in report["checks"] if each["id"] == "toolkit.compiler")

    def publish(self, release, folder):
        def archive(*names):
            return subprocess.check_output(
                ["tar", "-c", "--transform=s,^,archive/,SH", *names], cwd=folder)
        rest = [path.name for path in folder.iterdir() if path.name not in ("bin", "nvvm")]
        self.mirror.files.clear()
        self.mirror.publish("cuda", f"{release}.0",
                            {"cuda_nvcc": archive("bin", "nvvm"), "cuda_cudart": archive(*rest)})

    def test_the_status_agrees_with_nvcc_and_fix_mends_anothers_toolkit(self):
        path = self.env["PATH"]
        for (release, folder), self.suite in itertools.product(self.toolkits(), SUITES):
            with self.subTest(f"{release} on {self.suite}"):
                self.env["PATH"] = f"{folder}/bin:{path}"
                said = self.terminal("nvcc -c a.cu 2>&1", codes=(0, 1, 2, 255))
                clashes = set(re.findall(r'previous function "(\w+?)f?"', said))
                check = self.check()
                self.assertEqual(set(re.findall(r"\w+pi|rsqrt", check["summary"])), clashes, said)
                self.assertEqual(check["status"], "warn" if said else "ok", said)
                if clashes:
                    self.terminal("wslcuda fix toolkit.compiler --yes")
                    self.compiles()
                    self.terminal("wslcuda undo --yes")

    def test_an_installed_toolkit_compiles(self):
        for release, folder in self.toolkits():
            self.publish(release, folder)
            for self.suite in SUITES:
                with self.subTest(f"{release} on {self.suite}"):
                    self.assertIn("has compiled a small program", self.terminal(
                        f"wslcuda install cuda={release} -y --mirror {self.mirror.url}"))
                    self.compiles()
                    self.suite = None
                    self.compiles()
                    self.terminal("wslcuda undo --yes")

    def test_a_toolkit_that_was_saved_on_an_old_glibc_is_restored_on_a_new_one(self):
        release, folder = next(self.toolkits())
        self.publish(release, folder)
        self.terminal(f"wslcuda install cuda={release} -y --mirror {self.mirror.url}")
        self.terminal("wslcuda save --with-files --yes")
        shutil.rmtree(self.home / f".local/cuda-{release}")
        self.suite = SUITES[-1]
        self.assertIn("math_functions.h",
                      self.terminal("wslcuda restore --offline --yes", codes=(0, 1)))
        self.compiles()


if __name__ == "__main__":
    real.main()
