"""install and verify with --os windows, against a stand-in for python.exe and micromamba.exe."""

import json
import shutil

from sim.dlls import WindowsEnvironment, dll
from sim.index import Index, torch_files
from sim.software import TRAINED

from .case import PCTest

SITE = "Lib/site-packages"
ON_WINDOWS = ("--os", "windows")
BUILD_INFO = ("build_info = collections.OrderedDict([('cuda_version', '64_112'), "
              "('cudnn_version', '64_8'), ('is_cuda_build', True)])\n")


def package(name, version, files):
    info = f"{name}-{version}.dist-info"
    files = files | {f"{info}/METADATA": f"Name: {name}\nVersion: {version}\n"}
    files[f"{info}/RECORD"] = "".join(f"{path},,\r\n" for path in [*files, f"{info}/RECORD"])
    return {f"{SITE}/{path}": content for path, content in files.items()}


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)


def contents(folder):
    return {str(path.relative_to(folder)): path.read_bytes()
            for path in folder.rglob("*") if path.is_file()}


class WindowsPackages(PCTest):
    def setUp(self):
        super().setUp()
        self.pc.make_bare()
        self.index = Index()
        self.addCleanup(self.index.close)
        self.pc.keep_to_loopback(self.index.url)
        self.stage = self.windows.c / "pc"
        self.program = self.pc.workshop.windows_double("python.exe").read_bytes()
        self.venv = {"pyvenv.cfg": "home = C:\\pc\\Python310\r\nversion = 3.10.11\r\n",
                     "Scripts/python.exe": self.program, "Scripts/Activate.ps1": "",
                     **package("pip", "25.0", {"pip/__init__.py": ""})}
        write(self.stage / "Python310", {"python.exe": self.program, "python310.dll": "",
                                         "Lib/ensurepip/_bundled/pip-25.0-py3-none-any.whl": ""})
        write(self.stage, {"trial.txt": TRAINED + "\n", "calls.txt": ""})
        self.job("venv", self.venv)

    def job(self, name, files):
        shutil.rmtree(self.stage / name, ignore_errors=True)
        write(self.stage / name, files)

    def wslcuda(self, *args):
        return self.pc.on_windows(*args, env={"WINEPATH": r"C:\pc\Python310;C:\pc\tools\bin"})

    def calls(self):
        return (self.stage / "calls.txt").read_text()

    def test_tensorflow_gets_a_venv_with_its_own_cuda_as_plan_says(self):
        root = self.windows.profile / "venvs/tensorflow"
        shown = rf"C:\users\{self.pc.workshop.user}\venvs\tensorflow"
        install = ("install", "tensorflow", *ON_WINDOWS, "--yes")
        self.index.files["/conda/win-64/micromamba-2.0.5-0.tar.bz2"] = b"another program"
        self.exits(self.wslcuda(*install), 3, "micromamba could not be had", "SHA-256")
        self.assertFalse(root.parent.exists())

        write(self.stage / "tools", {"bin/micromamba.exe": self.program})
        self.job("conda", {"conda-meta/history": "", "Library/bin/cudart64_110.dll": ""})
        self.job("pip", package("tensorflow", "2.10.1", {
            "tensorflow/__init__.py": "", "tensorflow/python/platform/build_info.py": BUILD_INFO}))
        planned = self.wslcuda("plan", "tensorflow", *ON_WINDOWS, "--json").json["commands"]
        self.exits(self.wslcuda(*install), 0, *planned[:3], "wslcuda up tensorflow",
                   "priced 10000 options", "trained one step",
                   rf"& '{shown}\Scripts\Activate.ps1'")
        for part in (rf'"{shown}\.cuda"', "cudatoolkit=11.2 cudnn=8.1",
                     "tensorflow==2.10.1 numpy<2"):
            self.assertIn(part, self.calls())
        self.assertIn(json.dumps(rf"{shown}\.cuda\Library\bin").lower(),
                      (root / SITE / "wslcuda.pth").read_text("ascii").lower())
        (root / "notes.txt").write_text("mine")
        self.exits(self.wslcuda("undo", "--yes"), 0, "notes.txt")
        self.assertEqual(list(contents(root).keys() - {".wslcuda/vacated"}), ["notes.txt"])

    def test_a_cpu_build_is_replaced_whole_or_not_at_all(self):
        root = self.stage / "ml"
        library = self.pc.workshop.windows_double("virtdisk.dll").read_bytes()
        old = package("torch", "2.8.0", torch_files("2.8.0+cpu", None) | {"torch/_C.pyd": library})
        new = package("torch", "2.8.0+cu128",
                      torch_files("2.8.0+cu128", "12.8") | {"torch/_C.pyd": library})
        change = {f"{name}.gone": "" for name in old.keys() - new.keys()} | new
        write(root, self.venv | old)
        before = contents(root)
        install = ("install", "torch=2.8", *ON_WINDOWS, "--env", r"C:\pc\ml", "--yes")

        with self.held_open(r"C:\pc\ml\Lib\site-packages\torch\_C.pyd", "load"):
            self.exits(self.wslcuda(*install), 3,
                       r"is using C:\pc\ml\Lib\site-packages\torch\_C.pyd")
        self.assertEqual(self.calls(), "")
        self.job("pip", change | {"fails": ""})
        self.exits(self.wslcuda(*install), 3, "The earlier packages are as they were")
        self.assertEqual(contents(root), before)

        self.job("pip", change)
        self.exits(self.wslcuda(*install), 0, "PyTorch 2.8.0+cu128 trained")
        self.assertIn(f"torch==2.8.0+cu128 torchvision==0.23.* numpy --index-url {self.index.url}",
                      self.calls())
        with self.held_open(r"C:\pc\ml\Lib\site-packages\torch\_C.pyd", "load"):
            self.exits(self.wslcuda("undo", "--yes"), 3, "_C.pyd")
        self.exits(self.wslcuda("undo", "--yes"), 0, "torch 2.8.0 returns")
        self.assertEqual(contents(root), before)

    def test_a_torch_that_has_lost_a_dll_is_installed_again(self):
        root, lost = self.stage / "ml", "torch/lib/cudart64_12.dll"
        torch = package("torch", "2.8.0+cu128", torch_files("2.8.0+cu128", "12.8") | {
            "torch/lib/torch_cuda.dll": dll("torch_cuda.dll", ("cudart64_12.dll",), (), "sm_86"),
            lost: dll("cudart64_12.dll")})
        write(root, self.venv | torch)
        (root / SITE / lost).unlink()
        before = contents(root)
        self.job("pip", torch)
        self.exits(self.wslcuda("install", "torch=2.8", *ON_WINDOWS, "--env", r"C:\pc\ml", "--yes"),
                   0, "Done.")
        self.assertIn("torch==2.8.0+cu128 --no-deps --force-reinstall --index-url "
                      f"{self.index.url}/whl/cu128", self.calls())
        self.exits(self.wslcuda("undo", "--yes"), 0)
        self.assertEqual(contents(root), before)

    def test_tensorflow_says_when_there_is_no_conda_to_be_had(self):
        for conda, part in [(False, "Leave out --offline"), (True, "was not found")]:
            root = WindowsEnvironment(self.windows, str(conda), conda=conda).root
            self.exits(self.wslcuda("install", "tensorflow", *ON_WINDOWS, "--env", root, "--yes",
                                    "--offline"), 3, part)
        self.assertEqual(self.index.requests, [])

    def test_what_only_wsl_has_is_refused_with_the_way_there(self):
        (self.stage / "environment.yml").write_text("dependencies: [python]\n")
        for words, code, part in [(["tensorflow=2.15"], 1, "wslcuda up tensorflow=2.15"),
                                  (["vllm"], 1, "wslcuda up vllm"),
                                  (["-r", r"C:\pc\environment.yml"], 2, "name a requirements.txt")]:
            self.exits(self.wslcuda("install", *words, *ON_WINDOWS, "--yes"), code, part)
        self.assertEqual(self.calls(), "")

    def test_verify_compiles_only_with_a_visual_studio_that_nvcc_accepts(self):
        write(self.stage / "tools", {
            "bin/nvcc.exe": self.program, "include/cuda.h": "#define CUDA_VERSION 13000\n",
            "include/crt/host_config.h": "#if _MSC_VER < 1920 || _MSC_VER >= 1950\n"
            "#error unsupported Microsoft Visual Studio version\n"})
        studio = self.windows.c / "Program Files/Microsoft Visual Studio"
        for year, toolset, status, part in [("18", "14.50.35717", "skip", "no Visual Studio"),
                                            ("2022", "14.40.33807", "ok", "ran on RTX")]:
            write(studio / year, {f"Community/VC/Tools/MSVC/{toolset}/bin/Hostx64/x64/cl.exe": ""})
            self.finds(self.wslcuda("verify", *ON_WINDOWS, "--json").json, "verify.nvcc", status,
                       part)
        self.assertRegex(self.calls(), r'-ccbin ".*14.40.33807.bin.Hostx64.x64" .*compute_89')

    def test_verify_compares_each_gpu_and_outlives_a_driver_that_hangs(self):
        self.pc.gpu(cards=[("8.9", 0, "First"), ("8.6", 0, "Second")], fault="last-gpu-miscomputes")
        report = self.exits(self.wslcuda("verify", *ON_WINDOWS, "--json"), 1).json
        self.finds(report, "verify.kernel", "fail", "on Second gave 1 wrong results of 10000")
        self.pc.gpu(fault="kernel-hangs")
        (self.windows.home / "settings.ini").write_text("[wslcuda]\nverifyTimeout=2\n")
        self.exits(self.wslcuda("verify", *ON_WINDOWS), 1, "did not finish in 2 s")
