"""Usage: real_install.py BUILD_FOLDER CACHE_FOLDER [WORD]. Installs software that others wrote:
this machine's nvcc and runtime from a mirror on loopback, and a local wheel with real pip, uv and
micromamba. Needs root, to become an ordinary user."""

import json
import os
import re
import shutil
import subprocess
import tempfile
import unittest
import zipfile
from pathlib import Path

import real
from sim.mirror import Mirror

NOBODY = 65534
NVCC = shutil.which("nvcc")
PROGRAM = """#include <cstdio>
#include <cuda_runtime.h>
__global__ void twice(float *x) { x[threadIdx.x] *= 2; }
int main() { int v; twice<<<1, 1>>>(0); cudaRuntimeGetVersion(&v); printf("%d", v); }
"""


class AsUser(unittest.TestCase):
    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.folder.chmod(0o755)
        self.home = self.folder / "home"
        self.home.mkdir()
        os.chown(self.home, NOBODY, NOBODY)
        shutil.copy(real.BUILD / "bin/wslcuda", self.folder)
        self.env = {"HOME": str(self.home), "PATH": f"{self.folder}:/usr/bin:/bin",
                    "SHELL": "/bin/bash"}

    def terminal(self, line, codes=(0,)):
        done = subprocess.run(["bash", "-c", f'. ~/.bashrc 2>/dev/null; {line}'], env=self.env,
                              user=NOBODY, group=NOBODY, cwd=self.home, text=True,
                              stdin=subprocess.DEVNULL, capture_output=True)
        self.assertIn(done.returncode, codes, done.stdout + done.stderr)
        return done.stdout


@unittest.skipUnless(NVCC, "this machine has no toolkit")
class Toolkit(AsUser):
    def setUp(self):
        super().setUp()
        self.root = Path(NVCC).resolve().parents[1]
        self.release = re.search(r"release (\d+\.\d+)", real.output(NVCC, "--version"))[1]
        self.mirror = Mirror()
        self.addCleanup(self.mirror.close)
        (self.home / "a.cu").write_text(PROGRAM)

    def repack(self, *patterns):
        names = [str(path.relative_to(self.root)) for each in patterns
                 for path in self.root.glob(each)]
        return subprocess.check_output(
            ["tar", "-chI", "xz -0 -T0", "--transform=s,^lib64,lib,;s,^,archive/,", *names],
            cwd=self.root)

    def compiles(self, options=""):
        major, minor = map(int, self.release.split("."))
        self.assertEqual(self.terminal(f"nvcc a.cu {options} && ./a.out"),
                         str(major * 1000 + minor * 10))
        self.assertIn(f"TOP={self.home}/.local/cuda-{self.release}/",
                      self.terminal("nvcc --dryrun a.cu 2>&1"))

    def test_a_repacked_toolkit_compiles_and_links(self):
        self.mirror.publish("cuda", f"{self.release}.0", {
            "cuda_nvcc": self.repack("bin", "nvvm"),
            "cuda_cudart": self.repack("include", "lib64/libcudart*", "lib64/libcudadevrt.a")})
        self.terminal(f"wslcuda install cuda={self.release} -y --mirror {self.mirror.url}")
        self.compiles()
        self.terminal("wslcuda undo --yes")
        self.assertEqual(list(self.home.glob(".local/*cuda*")), [])

    def test_cudnn_is_added_to_a_toolkit_of_roots(self):
        archive = self.folder / "cudnn.tar.xz"
        archive.write_bytes(self.repack("include/cudnn*", "lib64/libcudnn.so*"))
        self.env["PATH"] += f":{self.root}/bin"
        self.terminal(f"wslcuda install cudnn --from {archive} -y --mirror {self.mirror.url}")
        self.compiles("-include cudnn.h -l:libcudnn.so.9")


class Builder(AsUser):
    def setUp(self):
        super().setUp()
        self.env |= {"PIP_FIND_LINKS": str(self.folder), "UV_FIND_LINKS": str(self.folder)}
        version = "2.9.0+cu128"
        with zipfile.ZipFile(self.folder / f"torch-{version}-py3-none-any.whl", "w") as wheel:
            files = {"torch/__init__.py": "",
                     "torch/version.py": f"__version__ = {version!r}\ncuda = '12.8'\n"}
            info = f"torch-{version}.dist-info"
            files[f"{info}/METADATA"] = f"Metadata-Version: 2.1\nName: torch\nVersion: {version}\n"
            files[f"{info}/WHEEL"] = "Wheel-Version: 1.0\nRoot-Is-Purelib: true\nTag: py3-none-any"
            files[f"{info}/RECORD"] = "".join(f"{name},,\n" for name in [*files, f"{info}/RECORD"])
            for name, text in files.items():
                wheel.writestr(name, text)

    def builds(self, python, kind):
        report = json.loads(self.terminal(
            f"wslcuda install torch=2.9 --python {python} --env 'my env' --offline --yes --json",
            codes=(0, 1)))
        self.assertIn("verify.torch", [check["id"] for check in report["checks"]])
        question = "import sys, torch.version as v; print(*sys.version_info[:2], v.cuda)"
        self.assertEqual(self.terminal(f"'my env/bin/python' -c '{question}'").split(),
                         [*python.split("."), "12.8"])
        facts = json.loads(self.terminal("wslcuda --json --env 'my env'", codes=(0, 1)))["facts"]
        self.assertEqual(facts["distros"][0]["facts"]["python"]["environment"]["kind"], kind)

    def is_restored(self):
        shutil.rmtree(self.home / "my env")
        self.terminal("wslcuda restore --offline --yes", codes=(0, 1))
        self.terminal("'my env/bin/python' -c 'import torch.version'")

    def is_undone(self):
        self.terminal("wslcuda undo --yes")
        self.assertEqual(list((self.home / "my env").rglob("*")), [])

    def leaves_no_setting_behind(self, shell, line):
        (self.folder / "cuda/bin").mkdir(parents=True, exist_ok=True)
        shutil.copy("/bin/true", self.folder / "cuda/bin/nvcc")
        self.terminal(f"wslcuda use cuda={self.folder}/cuda --env 'my env' --yes")
        show = "printenv CUDA_HOME; command -v nvcc; echo"
        (self.folder / "script").write_text(line.replace("SHOW", show))
        self.assertEqual(self.terminal(f"{shell} {self.folder}/script").split(),
                         [f"{self.folder}/cuda", f"{self.folder}/cuda/bin/nvcc"])

    def test_venv_and_pip(self):
        python = real.environment("python") / "bin"
        self.env["PATH"] += f":{python}"
        self.builds("3.12", "venv")
        for shell, ending in [("bash", ""), ("zsh", ""), ("fish", ".fish")]:
            self.leaves_no_setting_behind(
                shell, f"source 'my env/bin/activate{ending}'; SHOW; deactivate; SHOW")
        self.terminal("wslcuda undo --yes")
        self.is_undone()

    def test_uv(self):
        self.env["PATH"] += f":{real.environment('uv')}/bin:{real.environment('python')}/bin"
        self.builds("3.12", "uv")
        self.is_undone()
        self.builds("3.12", "uv")
        self.is_restored()

    def test_conda(self):
        shutil.copy(shutil.which("micromamba"), self.folder)
        self.env["MAMBA_ROOT_PREFIX"] = str(self.home / "mamba")
        subprocess.run(["micromamba", "create", "-qy", "-n", "warm", "-c", "conda-forge",
                        "python=3.13", "pip"], check=True,
                       env=os.environ | {"MAMBA_ROOT_PREFIX": str(self.home / "mamba"),
                                         "CONDA_PKGS_DIRS": str(self.home / "mamba/pkgs")})
        subprocess.run(["chown", "-hR", f"{NOBODY}:{NOBODY}", self.home], check=True)
        self.builds("3.13", "conda")
        self.leaves_no_setting_behind(
            "bash", 'eval "$(micromamba shell hook -s bash)"; micromamba activate "./my env"; '
            "SHOW; micromamba deactivate; SHOW")
        self.terminal("wslcuda undo --yes")
        self.terminal("wslcuda --env 'my env'", codes=(0, 1))
        self.is_restored()


if __name__ == "__main__":
    real.main()
