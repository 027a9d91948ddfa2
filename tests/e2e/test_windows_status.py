"""status --os windows and inspect of DLLs, on a PC without WSL."""

import json
import re
import shutil

from sim.dlls import WindowsEnvironment, dll, place, place_wheel, windows_path
from sim.pc import Result
from sim.software import defines

from .case import PCTest

TOOLKITS = "Program Files/NVIDIA GPU Computing Toolkit/CUDA"
LINUX_WORDS = r"apt|LD_LIBRARY_PATH|\.so\b|sudo|export |Linux|libcuda|wslcuda fix|&&"
PYTHON = ("python310.dll", "api-ms-win-crt-heap-l1-1-0.dll", "KERNEL32.dll")


class WindowsTest(PCTest):
    def setUp(self):
        super().setUp()
        self.pc.make_bare()

    def judged(self, *args, env=None):
        report = self.status("--os", "windows", *args, env=env)
        self.assertNotRegex(json.dumps(report["checks"]), LINUX_WORDS)
        for check in report["checks"]:
            self.assertEqual({step["side"] for step in check["commands"]} - {"windows"}, set())
        return report

    def toolkit(self, version, dlls="bin"):
        folder = self.windows.c / TOOLKITS / f"v{version}"
        major = version[:2]
        place(folder, {"bin/nvcc.exe": "", "lib/x64/cudart.lib": "",
                       f"{dlls}/cudart64_{major}{'0' * (major == '11')}.dll": {},
                       f"{dlls}/cublas64_{major}.dll": {}})
        return folder, windows_path(self.windows, folder)

    def command(self, report, check_id, status, *parts):
        return self.finds(report, check_id, status, *parts)["commands"][0]["command"]


class Machine(WindowsTest):
    def test_a_pc_that_wsl_could_not_use_is_ready(self):
        self.pc.gpu(cards=[("8.9", 1, "NVIDIA L4")])  # in TCC mode
        self.windows.build = 17763
        self.windows.services = {"WSLService"}
        self.pc.add_distro("Debian")
        report = self.judged()
        self.assertEqual([check["id"] for check in report["checks"] if check["status"] != "skip"],
                         ["host.windows", "host.driver", "host.toolkit", "gpu.cuda"])
        self.assertEqual(report["verdict"], "ok")
        self.assertEqual(self.pc.wsl_calls, [])
        self.assertEqual(list(self.windows.home.glob("profiles/*")), [])
        self.pc.distros[0].write("/home/me/saved.json", json.dumps(report))
        self.pc.distro = self.pc.distros[0]
        self.exits(self.pc.in_distro("status", "--replay", "saved.json"), 0,
                   "Ready: Windows can use the GPU.")
        (self.windows.system32 / "nvcuda.dll").unlink()
        self.exits(self.pc.on_windows("status", "--os", "windows"), 1, "nvcuda.dll) is not there",
                   "Not ready: Windows cannot use the GPU.", "wslcuda driver")
        self.exits(self.pc.on_windows("verify", "--os", "windows"), 1, "nvcuda.dll: ")

    def test_a_toolkit_against_path_cudnn_and_the_driver(self):
        folder, root = self.toolkit("13.0", "bin/x64")
        self.exits(self.pc.on_windows("status"), 1, "wslcuda status --os windows")
        self.exits(self.pc.on_windows("list"), 3, "add --os windows")
        variables = {"CUDA_PATH": root, "WINEPATH": rf"{root}\bin"}
        self.assertEqual(
            self.command(self.judged(env=variables), "host.toolkit", "warn", "cudart64_13.dll",
                         "Microsoft.VisualStudio.2022.BuildTools"),
            "wslcuda use cuda=13.0 --os windows")
        variables["WINEPATH"] += rf";{root}\bin\x64"
        place(folder, {"bin/x64/cudnn64_9.dll": {}, "include/cudnn_version.h":
                       defines("CUDNN", ("MAJOR", "MINOR", "PATCHLEVEL"), "9.18.0")})
        self.finds(self.judged(env=variables), "host.toolkit", "ok", "with cuDNN 9.18.0", "AVX2")
        self.pc.gpu(driver="560.94", cuda=12060)
        self.exits(self.pc.on_windows("status", "--os", "windows", env=variables), 1,
                   "programs built with nvcc cannot", "needs driver 580")


class Packages(WindowsTest):
    def setUp(self):
        super().setUp()
        self.env = WindowsEnvironment(self.windows)
        self.option = f"--os windows --env '{self.env.root}'"

    def judged(self, env=None):
        return super().judged("--env", self.env.root, env=env)

    def torch(self, version="2.8.0+cu128", cuda="'12.8'"):
        self.env.wheel("torch", version, {
            "torch/version.py": f"__version__ = '{version}'\ncuda = {cuda}\n",
            "torch/lib/torch_cpu.dll": {"imports": ("VCRUNTIME140_threads.dll", *PYTHON)},
            "torch/lib/torch_cuda.dll": {"imports": ("torch_cpu.dll", "cudart64_12.dll",
                                                     "nvcuda.dll"), "kernels": "sm_86"},
            "torch/lib/cudart64_12.dll": {}})

    def test_torch_and_what_rests_on_it(self):
        self.torch()
        self.assertEqual(
            self.command(self.judged(), "python.torch", "fail", "VCRUNTIME140_threads.dll"),
            "winget install --exact --id 'Microsoft.VCRedist.2015+.x64'")
        place(self.windows.system32, {"vcruntime140_threads.dll": {}})
        self.env.wheel("fast-ops", "1.0", {"fast_ops.cp310-win_amd64.pyd": {
            "imports": ("TORCH_CPU.dll!later_function", "cudart64_12.dll", *PYTHON)}})
        report = self.judged()
        self.finds(report, "python.torch", "ok", r"torch\lib\cudart64_12.dll")
        self.finds(report, "python.packages", "fail", "another PyTorch", "later_function",
                   rf"& '{self.env.root}\Scripts\python.exe' -m pip")
        self.pc.gpu(cards=[("7.5", 0, "NVIDIA T4")])
        self.finds(self.judged(), "python.torch", "fail", "no kernels for compute capability 7.5")
        self.pc.gpu()
        (self.env.site / "torch/lib/cudart64_12.dll").unlink()
        self.finds(self.judged(), "python.torch", "fail", "cudart64_12.dll", "Install it again")
        shutil.rmtree(self.env.site)
        self.torch("2.8.0+cpu", "None")
        active = {"WINEPATH": rf"{self.env.root}\Scripts"}
        self.exits(self.pc.on_windows("status", "--os", "windows", env=active), 0,
                   "PyTorch 2.8.0+cpu cannot use the GPU",
                   f"wslcuda install torch=2.8 {self.option}")

    def test_the_venv_of_the_current_project_is_judged_unasked(self):
        self.torch("2.8.0+cpu", "None")
        left_out, self.env = self.env, WindowsEnvironment(self.windows, "project/.venv")
        self.torch("2.8.0+cpu", "None")
        (below := self.env.folder.with_name("source")).mkdir()
        report = Result(lambda **streams: self.pc.start_on_windows(
            "status", "--os", "windows", "--json", cwd=below, **streams)).json
        self.assertEqual(
            self.command(report, "python.environments", "warn", "CPU-only", left_out.root),
            f"wslcuda --os windows --env '{self.env.root}'")

    def test_tensorflow_opens_its_dlls_by_name(self):
        info = "tensorflow/python/platform/build_info.py"
        self.env.wheel("tensorflow", "2.10.1", {
            info: "build_info = OrderedDict([('cuda_version', '64_112'), ('cudnn_version', "
                  "'64_8'), ('cuda_compute_capabilities', ['sm_80']), ('is_cuda_build', True)])"})
        self.assertEqual(
            self.command(self.judged(), "python.tensorflow", "fail", "cudart64_110.dll"),
            f"wslcuda install tensorflow=2.10 {self.option}")
        folder, root = self.toolkit("11.8")
        names = ("cufft64_10", "cusolver64_11", "cusparse64_11", "cudnn64_8", "cudnn_ops_infer64_8")
        place(folder, {f"bin/{name}.dll": {} for name in names} | {
            "include/cudnn_version.h": defines("CUDNN", ("MAJOR", "MINOR", "PATCHLEVEL"), "8.6.0")})
        self.assertEqual(self.command(self.judged(), "python.tensorflow", "fail", "are installed"),
                         f"wslcuda use cuda=11.8 {self.option}")
        on_path = {"WINEPATH": rf"{root}\bin"}
        report = self.judged(on_path)
        self.finds(report, "python.tensorflow", "warn", "zlibwapi.dll")
        self.finds(report, "host.toolkit", "warn", "cuDNN 8.6.0 needs zlibwapi.dll")
        place(folder, {"bin/zlibwapi.dll": {}})
        self.assertEqual(self.alarms(self.judged(on_path)), [])
        shutil.rmtree(self.env.site)
        self.env.wheel("tensorflow", "2.16.1", {info: "build_info = {'is_cuda_build': False}"})
        self.finds(self.judged(), "python.tensorflow", "warn", "2.10 was the last", "wslcuda up")

    def test_a_module_does_not_get_the_dlls_of_path(self):
        _, root = self.toolkit("12.6")
        self.env.wheel("kernels", "1.0", {"kernels/_c.pyd": {
            "imports": ("cudart64_12.dll", *PYTHON), "kernels": "sm_89"}})
        on_path = {"WINEPATH": rf"{root}\bin"}
        self.finds(self.judged(on_path), "python.packages", "skip", "only if its own code adds")
        settings = json.dumps({"PATH": [rf"{root}\bin"]})
        place(self.env.site, {"wslcuda.pth": f"#\nimport os; settings = {settings}\n"})
        self.finds(self.judged(), "python.packages", "ok", "kernels 1.0")

    def test_llama_cpp_python_follows_cuda_path(self):
        _, root = self.toolkit("12.6")
        self.env.wheel("llama-cpp-python", "0.3.16", {
            "llama_cpp/lib/llama.dll": {"imports": ("ggml-cuda.dll",)},
            "llama_cpp/lib/ggml-cuda.dll": {"imports": ("cublas64_12.dll",), "kernels": "sm_86"}})
        self.finds(self.judged({"CUDA_PATH": root}), "python.packages", "ok")
        gone = {"CUDA_PATH": r"C:\gone", "WINEPATH": rf"{root}\bin"}
        self.assertEqual(self.command(self.judged(gone), "python.packages", "fail", r"C:\gone\bin"),
                         "wslcuda use cuda=12.6 --os windows")

    def test_python_from_the_store_and_one_that_is_gone(self):
        _, root = self.toolkit("12.6")
        name, local = "PythonSoftwareFoundation.Python.3.11_qbz5n2kfra8p0", self.windows.home.parent
        apps = local / "Microsoft/WindowsApps"
        place(apps, {"python.exe": ""})
        on_path = {"WINEPATH": rf"{windows_path(self.windows, apps)};{root}\bin"}
        self.finds(super().judged(env=on_path), "python.torch", "skip", "no Python on PATH")
        (apps / name).mkdir()
        place_wheel(local / f"Packages/{name}/LocalCache/local-packages/Python311/site-packages",
                    "llama-cpp-python", "0.3.16", {"llama_cpp/lib/ggml-cuda.dll": {
                        "imports": ("cublas64_12.dll", "vcruntime140_threads.dll")}})
        self.finds(super().judged(env=on_path), "python.packages", "warn", "add_dll_directory")
        self.torch()
        shutil.rmtree(self.windows.c / "pc/Python3.10")
        self.finds(self.judged(), "python.torch", "fail", "Python 3.10 that made")

    def test_conda_and_the_report(self):
        self.env = WindowsEnvironment(self.windows, "conda", conda=True)
        self.env.conda_package("solver", "2.0", {
            "Library/bin/solver.exe": dll("solver.dll", ("cublas64_12.dll",), kernels="sm_86")})
        self.finds(self.judged(), "python.packages", "fail", "libcublas",
                   f"conda install --prefix '{self.env.root}'")
        self.env.conda_package("libcublas", "12.6.4", {"Library/bin/cublas64_12.dll": {}})
        self.finds(self.judged(), "python.packages", "ok", "solver 2.0")
        for form in ("html", "markdown"):
            result = self.pc.on_windows("report", "--os", "windows", "--env", self.env.root,
                                        "--format", form)
            self.exits(result, 0, "Ready: Windows can use the GPU.", "solver 2.0")
            self.assertNotRegex(re.sub(r"(?s)<style>.*</style>", "", result.out), LINUX_WORDS)
            self.assertNotIn(self.pc.workshop.user, result.out)


class Inspect(PCTest):
    def test_a_dll_from_both_sides(self):
        content = dll("k.dll", ("cudart64_12.dll", "KERNEL32.dll"), kernels="sm_86 compute_86")
        place(self.windows.c / "pc", {"tool/k.bin": content, "cut.dll": content[:1500]})
        self.exits(self.pc.on_windows("inspect", r"C:\pc\tool\k.bin"), 1, "sm_86",
                   "does not find cudart64_12.dll", "wslcuda install cuda=12 --os windows")
        self.exits(self.pc.on_windows("inspect", r"C:\pc\cut.dll"), 2, "cut or garbled")
        self.exits(self.pc.on_windows("inspect", "gone.dll"), 2, "gone.dll", "does not exist")
        self.exits(self.pc.on_windows("inspect", r"C:\pc", "--os", "windows"), 2, "is no file")
        self.assertEqual(self.pc.wsl_calls, [])
        self.exits(self.pc.in_distro("inspect", "sh", "--os", "windows"), 2, "not for Windows")
        place(self.windows.c / "pc/tool", {"cudart64_12.dll": {}})
        self.exits(self.pc.in_distro("inspect", "/mnt/c/pc/tool/k.bin", "--os", "windows"), 0,
                   "k.bin runs here")
        self.exits(self.pc.in_distro("inspect", "/mnt/c/pc/tool/k.bin"), 0, "k.bin runs here")
        self.distro.write("/home/me/k.dll", content)
        self.exits(self.pc.in_distro("inspect", "k.dll"), 0, "CUDA 12", "sm_86 compute_86",
                   "cudart64_12.dll", "KERNEL32.dll", "is for Windows")
