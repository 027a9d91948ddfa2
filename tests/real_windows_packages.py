"""Usage: real_windows_packages.py BUILD_FOLDER CACHE_FOLDER [WORD]. Installs with --os windows on a
simulated PC that has no Python, with conda-forge's real micromamba.exe, python.exe and pip, from a
channel and an index on loopback. CUDA and the frameworks are small stand-ins, whose DLLs really
load. Needs root and Wine."""

import functools
import json
import os
import shutil
import subprocess
import types
import urllib.request
from pathlib import Path

import real
from e2e.case import PCTest
from e2e.test_windows_packages import BUILD_INFO, ON_WINDOWS, SITE, contents
from sim.channel import Channel
from sim.index import TRAINS, Index, torch_files
from sim.workshop import Workshop

CACHE = real.CACHE / "windows-channel"
PINNED = [row["file"] for row in json.loads(
    (Path(__file__).parents[1] / "shared/data/tools.json").read_text())["pinned_tools"]["rows"]
    if row["system"] == "windows"]
# Wine's own C runtimes lack the UTF-8 locale with which micromamba starts.
OVERRIDES = r"""Windows Registry Editor Version 5.00
[HKEY_CURRENT_USER\Software\Wine\DllOverrides]
"ucrtbase"="builtin"
[HKEY_CURRENT_USER\Software\Wine\AppDefaults\micromamba.exe\DllOverrides]
"ucrtbase"="native"
"msvcp140"="native"
"vcruntime140"="native"
"vcruntime140_1"="native"
"""
# One DLL as an extension's dependency, and one as C code opens it: each has its own search.
LOADS_CUDA = """import ctypes, os
assert ctypes.CDLL(os.path.join(os.path.dirname(__file__), "own.dll")).own() == 7
assert ctypes.windll.kernel32.LoadLibraryW("cudnn64_8.dll"), "no cuDNN on PATH"
"""


@functools.cache
def real_archives():
    if not (CACHE / "whole").exists():
        shutil.rmtree(CACHE / "python", ignore_errors=True)
        subprocess.run(["micromamba", "create", "-qy", "-r", CACHE, "-p", CACHE / "python",
                        "--platform", "win-64", "--override-channels", "-c", "conda-forge",
                        "python=3.10", "pip"], check=True,
                       env=os.environ | {"CONDA_PKGS_DIRS": str(CACHE / "pkgs")})
        for file in PINNED:
            urllib.request.urlretrieve(f"https://conda.anaconda.org/conda-forge/{file}",
                                       CACHE / Path(file).name)
        (CACHE / "whole").touch()
    records = [json.loads(path.read_text()) for path in CACHE.glob("python/conda-meta/*.json")]
    keys = ("name", "version", "build", "build_number", "depends", "subdir", "noarch")
    return [(record["fn"], next(CACHE.rglob(record["fn"])).read_bytes(),
             {key: record[key] for key in keys if key in record}) for record in records]


@functools.cache
def dll(name, source, *needs):
    subprocess.run(["x86_64-w64-mingw32-gcc", "-shared", "-o", name, "-xc", "-", "-xnone", *needs],
                   input=source, text=True, cwd=CACHE, check=True)
    return (CACHE / name).read_bytes()


def through_pipes(start, *args, **options):
    """Under Wine, Python does not start with a file of Linux as its output."""
    process = start(*args, **options, stdin=subprocess.PIPE, stdout=subprocess.PIPE,
                    stderr=subprocess.STDOUT)
    text = process.communicate(timeout=600)[0].decode(errors="replace")
    return types.SimpleNamespace(code=process.returncode, text=text)


class WindowsWithoutPython(PCTest):
    def setUp(self):
        super().setUp()
        self.pc.make_bare()
        self.channel, self.index = Channel("win-64"), Index()
        self.addCleanup(self.channel.close)
        self.addCleanup(self.index.close)
        for archive in real_archives():
            self.channel.add_archive(*archive)
        for file in PINNED:
            self.channel.files[f"/conda-forge/{file}"] = (CACHE / Path(file).name).read_bytes()
        self.pc.keep_to_loopback(self.index.url)
        self.exits(self.wslcuda("config", "set", f"wslcuda.condaChannel={self.channel.address}"), 0)
        (self.windows.c / "pc/overrides.reg").write_text(OVERRIDES)
        self.windows.start(["reg", "import", r"C:\pc\overrides.reg"]).wait()
        (self.windows.system32 / "ucrtbase.dll").unlink()
        shutil.copy(CACHE / "python/ucrtbase.dll", self.windows.system32)
        # Every Windows has it, and micromamba looks there for nvidia-smi.
        (self.windows.system32 / "DriverStore/FileRepository").mkdir(parents=True, exist_ok=True)

        runtime = dll("cudart64_110.dll", "int seven(void) { return 7; }")
        self.channel.add_package("cudatoolkit", "11.2.2", "0", files={
            "Library/bin/cudart64_110.dll": runtime,
            "Scripts/.cudatoolkit-post-link.bat": '@echo licence>> "%PREFIX%\\.messages.txt"\r\n'})
        self.channel.add_package("cudnn", "8.1.0.77", "0", "cudatoolkit", files={
            "Library/bin/cudnn64_8.dll": dll("cudnn64_8.dll", "int eight(void) { return 8; }")})
        self.own = dll("own.dll", "int seven(void); int own(void) { return seven(); }",
                       "cudart64_110.dll")
        self.index.add("simple", "tensorflow", "2.10.1", "numpy", files={
            "tensorflow/__init__.py": LOADS_CUDA + TRAINS, "tensorflow/own.dll": self.own,
            "tensorflow/python/platform/build_info.py": BUILD_INFO})
        self.index.add("simple", "tensorflow", "2.20.0", "numpy")
        for name, version in [("numpy", "1.26.4"), ("numpy", "2.1.2"), ("protobuf", "3.19.6")]:
            self.index.add("simple", name, version)

    def variables(self):
        return {"PIP_INDEX_URL": f"{self.index.url}/simple", "PIP_DISABLE_PIP_VERSION_CHECK": "1"}

    def wslcuda(self, *args):
        return through_pipes(self.pc.start_on_windows, *args, env=self.variables())

    def start_python(self, root, *args, **streams):
        return self.windows.start([root / "Scripts/python.exe", *args], env=self.variables(),
                                  **streams)

    def python(self, root, *args):
        return through_pipes(self.start_python, root, *args)

    def test_tensorflow_finds_its_dlls_only_through_the_pth_file_and_all_goes_again(self):
        root = self.windows.profile / "venvs/tensorflow"
        self.exits(self.wslcuda("install", "tensorflow", *ON_WINDOWS, "--yes"), 0,
                   "TensorFlow 2.10.1 trained")
        self.exits(self.python(root, "-c", "import ssl, tensorflow, numpy; print(numpy.VERSION)"),
                   0, "1.26.4")
        for name in (f"{SITE}/wslcuda.pth", ".cuda"):
            away = (root / name).rename(root / "away")
            self.assertEqual(self.python(root, "-c", "pass").text, "")
            self.exits(self.python(root, "-c", "import tensorflow"), 1, "own.dll")
            away.rename(root / name)
        self.exits(self.wslcuda("undo", "--yes"), 0)
        self.assertFalse(root.parent.exists())
        self.assertFalse((self.windows.home / "tools").exists())

    def test_a_project_gets_the_gpu_build_and_an_environment_changes_whole_or_not_at_all(self):
        project = self.windows.profile / "project"
        project.mkdir()
        (project / "requirements.txt").write_text("torch==2.8.0\r\n")
        root = project / ".venv"
        plain = dll("plain.dll", "int one(void) { return 1; }")
        self.index.add("simple", "torch", "2.8.0",
                       files=torch_files("2.8.0+cpu", None) | {"torch/plain.dll": plain})
        self.index.add_torch("2.8.0", "0.23.0", "12.8")
        self.exits(self.wslcuda("install", "-r", "project", "--python", "3.10", *ON_WINDOWS, "-y"),
                   0, "PyTorch 2.8.0+cu128 trained")

        self.exits(self.python(root, "-m", "pip", "install", "--force-reinstall", "torch"), 0)
        before = self.packages_of(root)
        install = ("install", "torch=2.8", "--env", r"project\.venv", *ON_WINDOWS, "--yes")
        running = self.start_python(
            root, "-c", "import ctypes, torch; ctypes.CDLL(torch.__path__[0] + '/plain.dll'); "
            "print(flush=True); input()", stdin=subprocess.PIPE, stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT)
        self.assertEqual(running.stdout.readline().strip(), b"")
        self.exits(self.wslcuda(*install), 3, r"torch\plain.dll")
        running.communicate(b"\n")
        self.exits(self.wslcuda(*install), 0, "PyTorch 2.8.0+cu128 trained")
        self.assertFalse((root / SITE / "torch/plain.dll").exists())

        self.exits(self.wslcuda("install", "tensorflow", *install[2:]), 0,
                   "TensorFlow 2.10.1 trained")
        self.exits(self.wslcuda("undo", "--yes"), 0)
        self.assertFalse((root / ".cuda").exists())
        self.exits(self.wslcuda("undo", "--yes"), 0, "torch 2.8.0 returns")
        self.assertEqual(self.packages_of(root), before)

    def packages_of(self, root):
        return {name: content for name, content in contents(root / "Lib").items()
                if "__pycache__" not in name}


if __name__ == "__main__":
    if shutil.which("wine"):
        with Workshop(real.BUILD):
            real.main()
