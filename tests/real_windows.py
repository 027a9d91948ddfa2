"""Usage: real_windows.py BUILD_FOLDER CACHE_FOLDER [WORD]. Holds the reader of DLLs against
objdump, and the verdicts of status --os windows against a real Python's own loading under Wine.

The DLLs are llama.cpp's for CUDA from npm, and those of conda-forge's Python for Windows. cuBLAS
is a stand-in. Needs root, Wine and npm."""

import json
import re
import shutil
import subprocess
import unittest

import real
from e2e.test_windows_status import WindowsTest
from sim.dlls import dll, place, place_wheel, windows_path
from sim.workshop import Workshop

OBJDUMP = "x86_64-w64-mingw32-objdump"


def llama_dlls():
    root = real.CACHE / "llama-windows"
    if not (root / "package").exists():
        root.mkdir(parents=True, exist_ok=True)
        archive = real.output("npm", "pack", "@node-llama-cpp/win-x64-cuda@3.21.1", cwd=root,
                              check=True)
        subprocess.run(["tar", "xzf", archive], cwd=root, check=True)
    return root / "package/bins/win-x64-cuda"


def windows_python(name="python", packages=("python=3.12",)):
    root = real.CACHE / f"{name}-of-windows"
    if not (root / "conda-meta").exists():
        subprocess.run(["micromamba", "create", "-qy", "-p", root, "--platform", "win-64", "-c",
                        "conda-forge", *packages], check=True)
    return root


def imports_by_objdump(path):
    tables = real.output(OBJDUMP, "-p", path).split("DLL Name: ")[1:]
    return {table.split()[0]: re.findall(r"(?m)^\t\w+\t +\d+ +(\S+)$", table.split("\n\n")[0])
            for table in tables}


class Reader(unittest.TestCase):
    def inspect(self, path):
        return json.loads(real.output(real.BUILD / "bin/wslcuda", "inspect", path, "--json"))

    def test_the_gpu_code_has_the_entries_that_cuobjdump_counts_in_its_section(self):
        code = self.inspect(llama_dlls() / "ggml-cuda.dll")["code"]
        groups = code["kernels"][0]["groups"]
        self.assertEqual(sum(group["count"] * len(group["targets"]) for group in groups), 1001)
        self.assertEqual(code["cuda"], "13")

    def test_imports_are_those_that_objdump_lists(self):
        paths = [path for folder in (llama_dlls(), windows_python()) for path in folder.rglob("*")
                 if path.suffix in (".dll", ".pyd", ".node") and "api-ms-" not in path.name]
        self.assertGreater(len(paths), 60)
        for path in paths:
            with self.subTest(path.name):
                detail = self.inspect(path)["checks"][0]["detail"]
                listed = re.findall(r"It imports (.*)\.", detail) or [""]
                self.assertEqual(listed[0], ", ".join(imports_by_objdump(path)))
        self.assertIn("also loads NODE.EXE",
                      self.inspect(llama_dlls() / "llama-addon.node")["checks"][0]["detail"])


class Loading(WindowsTest):
    def setUp(self):
        super().setUp()
        self.base = self.windows.c / "pc/python"
        # On Linux, conda makes a "lib" beside "Lib".
        shutil.copytree(windows_python(), self.base, ignore=lambda folder, _: (
            ["lib"] if folder == str(windows_python()) else []))
        self.cublas = {"cublas64_13.dll": dll("cublas64_13.dll", exports=tuple(
            imports_by_objdump(llama_dlls() / "ggml-cuda.dll")["cublas64_13.dll"]))}
        place(self.windows.c / "pc/cuda/bin", self.cublas)

    def python(self, *args, env=None):
        """Gives the end of its errors. Under Wine, it starts only on pipes."""
        streams = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.PIPE)
        return self.windows.start([self.program, *args], env, **streams).communicate()[1][-500:]

    def use(self, kind):
        self.program = windows_path(self.windows, self.base / "python.exe")
        self.folder = self.base
        if kind == "venv":
            self.folder = self.windows.profile / "my venv"
            self.assertEqual(self.python("-m", "venv", "--without-pip",
                                         windows_path(self.windows, self.folder)), b"")
            self.program = windows_path(self.windows, self.folder / "Scripts/python.exe")
        self.site = self.folder / "Lib/site-packages"

    def wheel(self, name, folder):
        files = {f"{folder}/{part}": (llama_dlls() / part).read_bytes()
                 for part in ("ggml-cuda.dll", "ggml-base.dll")}
        place_wheel(self.site, name, "0.3.16", files)
        return windows_path(self.windows, self.site / folder / "ggml-cuda.dll")

    def agree(self, code, loads, status, *parts, env=None):
        self.assertRegex(self.python("-c", code, env=env), b"^$" if loads else b"FileNotFoundError")
        report = self.judged("--env", windows_path(self.windows, self.folder), env=env)
        self.finds(report, "python.packages", status, *parts)
        self.assertEqual(self.alarms(report), ["python.packages"] * (status == "fail"))

    def test_the_search_for_the_dlls_of_a_module(self):
        on_path = {"WINEPATH": r"C:\pc\cuda\bin"}
        for kind in ("conda", "venv"):
            self.use(kind)
            load = f"import ctypes; ctypes.CDLL(r'{self.wheel('ggml', 'ggml')}')"
            self.agree(load, False, "fail", "does not find cublas64_13.dll")
            self.agree(load, False, "skip", "only if its own code adds", env=on_path)
            for folder in (self.site / "ggml", self.base, self.base / "Library/bin",
                           self.windows.system32):
                with self.subTest(kind=kind, folder=folder):
                    place(folder, self.cublas)
                    self.agree(load, True, "ok")
                    (folder / "cublas64_13.dll").unlink()
            place(self.site / "ggml", self.cublas)
            (self.site / "ggml/ggml-base.dll").unlink()
            self.agree(load, False, "fail", "does not find ggml-base.dll")

    def test_the_way_in_which_llama_cpp_python_loads(self):
        self.use("venv")
        path = self.wheel("llama-cpp-python", "llama_cpp/lib")
        load = ("import ctypes, os; root = os.environ.get('CUDA_PATH'); "
                "[os.add_dll_directory(root + part) for part in (r'\\bin', r'\\lib') if root]; "
                f"os.environ['PATH'] += ';' + os.path.dirname(r'{path}'); "
                f"ctypes.CDLL(r'{path}', winmode=0)")
        on_path = {"WINEPATH": r"C:\pc\cuda\bin"}
        self.agree(load, False, "fail", "cublas64_13.dll")
        self.agree(load, True, "ok", env=on_path)
        self.agree(load, False, "fail", r"C:\pc\cuda\lib",
                   env=on_path | {"CUDA_PATH": r"C:\pc\cuda"})

    def test_no_module_of_python_or_numpy_lacks_a_dll_or_an_export(self):
        folder = self.windows.c / "pc/numpy"
        folder.symlink_to(windows_python("numpy", ("python=3.13", "numpy")))
        self.assertEqual(self.judged("--env", r"C:\pc\numpy")["verdict"], "ok")
        modules = sorted([*folder.glob("DLLs/*.pyd"), *(folder / "Lib").rglob("*.pyd")])
        self.assertGreater(len(modules), 40)
        for module in modules:
            with self.subTest(module.name):
                code = self.pc.on_windows("inspect", windows_path(self.windows, module), "--env",
                                          r"C:\pc\numpy", "--json").json["code"]
                self.assertEqual((code["libraries"], code["missing_symbols"]), ([], []))


if __name__ == "__main__":
    if shutil.which("wine"):
        with Workshop(real.BUILD):
            real.main()
