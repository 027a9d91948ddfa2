"""Changes of an environment that is in use, with real pip and real uv."""

from sim.binaries import binary
from sim.index import Index, torch_files, wheel
from sim.real_python import give_uv

from .changes import ChangeTest

ROOT = "/home/me/ml"
GPU = "filelock-3.0 torch-2.8.0+cu128 torchvision-0.23.0+cu128"


class WithPip(ChangeTest):
    IS_SLOW = True
    MAKE, PIP = "python3 -m venv ml", "ml/bin/pip install -q"

    def setUp(self):
        super().setUp()
        self.pc.gpu("572.83", 12080)
        self.give_python()
        self.index = Index()
        self.addCleanup(self.index.close)
        self.index.add_torch("2.8.0", "0.23.0", None)
        self.index.add_torch("2.8.0", "0.23.0", "12.8", "filelock")
        self.index.add("whl/cu128", "filelock", "3.0")
        self.distro.env |= {
            "PIP_INDEX_URL": f"{self.index.url}/simple", "UV_INDEX_URL": f"{self.index.url}/simple",
            "PIP_RETRIES": "0", "UV_HTTP_RETRIES": "0", "PIP_DISABLE_PIP_VERSION_CHECK": "1",
            "PIP_NO_CACHE_DIR": "1", "UV_CACHE_DIR": "/tmp/uv", "UV_PYTHON_DOWNLOADS": "never",
            "https_proxy": "http://127.0.0.1:9"}
        self.exits(self.pc.on_windows("config", "set", f"wslcuda.torchIndex={self.index.url}/whl"),
                   0)

    def start_with(self, words):
        self.in_new_terminal(f"{self.MAKE} && {self.PIP} {words}")

    def start_with_cpu_build(self):
        self.start_with(f"torch torchvision --index-url {self.index.url}/whl/cpu")

    def installed(self):
        names = (path.stem for path in self.distro.path(ROOT).glob("lib/*/*/*.dist-info"))
        return " ".join(sorted(name for name in names
                               if not name.startswith(("pip", "setupt", "numpy"))))

    def files(self):
        return {name: value for name, value in self.snapshot().items()
                if name.startswith(ROOT) and "__pycache__" not in name}

    def imported(self):
        return self.in_new_terminal(
            "ml/bin/python -c 'import torch.version as v; print(v.__version__)'")

    def change(self, *words):
        return self.pc.in_distro(*words, "--env", ROOT, "--yes")

    def cut_at_each_request(self, *words):
        before, version = self.files(), self.imported()
        for number in range(1, 100):
            self.distro.remove("/tmp/uv")
            self.index.requests, self.index.cut_at = [], number
            result = self.change(*words)
            if result.code == 0:
                self.assertGreater(number, 4)
                return
            self.exits(result, 3, "The earlier packages are as they were")
            self.assertEqual((self.imported(), self.files()), (version, before))
        self.fail(result.text)

    def test_twins_go_and_the_gpu_build_comes_back_whole(self):
        state = "onnxruntime/capi/state.so"
        for name in ("onnxruntime_gpu", "onnxruntime"):
            self.index.add("simple", name, "1.18.0", files={
                state: name, "onnxruntime/capi/build_and_package_info.py":
                f"package_name = '{name.replace('_', '-')}'\n"})
        self.start_with(f"onnxruntime-gpu && {self.PIP} onnxruntime")
        self.finds(self.distro_status("--env", ROOT), "python.packages", "fail",
                   "onnxruntime 1.18.0 has overwritten the files of onnxruntime-gpu")
        self.pc.in_distro("fix", "python.packages", "--env", ROOT, "--yes")
        self.assertEqual(self.installed(), "onnxruntime_gpu-1.18.0")
        [file] = self.distro.path(ROOT).glob(f"lib/*/*/{state}")
        self.assertEqual(file.read_text(), "onnxruntime_gpu")
        self.assertNotIn("python.packages", self.alarms(self.distro_status("--env", ROOT)))

    def test_a_connection_that_is_cut_at_any_request_leaves_the_old_build(self):
        self.start_with_cpu_build()
        before = self.files()
        self.cut_at_each_request("install", "torch=2.8")
        self.assertEqual((self.imported(), self.installed()), ("2.8.0+cu128", GPU))
        self.index.cut_at = 0
        self.undo("torch 2.8.0+cpu returns in place of 2.8.0+cu128", "removed: filelock")
        self.assertEqual((self.imported(), self.files()), ("2.8.0+cpu", before))

    def test_a_package_of_another_name_goes_only_after_the_download(self):
        self.pc.gpu("572.83", 12080, cards=[("6.1", 0, "GTX 1080")])
        for major, cuda in [("13", "13.0"), ("12", "12.6")]:
            name = f"nvidia_cudnn_cu{major}"
            self.index.add_torch("2.9.1", "0.24.1", cuda, name)
            self.index.add(f"whl/cu{cuda.replace('.', '')}", name, "9.10.2.21",
                           files={"nvidia/cudnn/which": major})
        self.start_with(f"torch --index-url {self.index.url}/whl/cu130")
        before = self.files()
        self.cut_at_each_request("install", "torch=2.9")
        self.assertEqual(self.installed(),
                         "nvidia_cudnn_cu12-9.10.2.21 torch-2.9.1+cu126 torchvision-0.24.1+cu126")
        self.assertEqual(self.in_new_terminal("cat ml/lib/*/*/nvidia/cudnn/which"), "12")
        self.undo()
        self.assertEqual(self.files(), before)

    def test_a_build_that_no_index_has_comes_back(self):
        name = "torch-2.8.0a0+git1-py3-none-any.whl"
        self.distro.write(f"/tmp/{name}",
                          wheel("torch", "2.8.0a0+git1", files=torch_files("2.8.0a0+git1", None)))
        self.start_with(f"/tmp/{name}")
        self.distro.remove(f"/tmp/{name}")
        self.exits(self.change("install", "torch=2.8"), 0)
        self.assertEqual(self.imported(), "2.8.0+cu128")
        self.assertRegex(self.pc.in_distro("disk", "--json").out,
                         r"rm -r /home/me/ml/\.wslcuda/replaced/\w+")
        self.undo()
        self.assertEqual(self.imported(), "2.8.0a0+git1")

    def test_lost_libraries_of_pytorch_and_of_nvidias_wheels_come_back(self):
        own, runtime = "torch/lib/libc10_cuda.so", "nvidia/cuda_runtime/lib/libcudart.so.12"
        self.index.add("simple", "nvidia_cuda_runtime_cu12", "12.8.90",
                       files={runtime: binary("libcudart.so.12")})
        self.index.add("whl/cu128", "torch", "2.8.0+cu128", files=torch_files(
            "2.8.0+cu128", "12.8") | {
                own: binary("libc10_cuda.so"),
                "torch/lib/libtorch_cuda.so": binary(
                    "libtorch_cuda.so", ("libc10_cuda.so", "libcudart.so.12"), kernels="sm_86",
                    flags=("-Wl,-rpath,$ORIGIN:$ORIGIN/../../nvidia/cuda_runtime/lib",))})
        self.start_with(f"nvidia-cuda-runtime-cu12 && {self.PIP} torch "
                        f"--index-url {self.index.url}/whl/cu128")
        lost = [next(self.distro.path(ROOT).glob(f"lib/*/*/{name}")) for name in (own, runtime)]
        for file in lost:
            file.unlink()
        self.exits(self.change("install", "torch=2.8"), 0)
        self.assertEqual([file.exists() for file in lost], [True, True])

    def test_a_stale_companion_moves_and_pytorch_stays(self):
        self.index.add_torch("2.5.1", "0.20.1", "12.8")
        source = f"--index-url {self.index.url}/whl/cu128"
        self.start_with(f"torch==2.8.0 {source}")
        self.in_new_terminal(f"{self.PIP} --no-deps 'torchvision<0.21' {source}")
        self.exits(self.change("fix", "python.torch"), 0, "torch==2.8.0 torchvision")
        self.assertEqual(self.installed(), GPU)

    def test_undo_of_a_new_environment_leaves_the_users_packages_working(self):
        self.index.add("simple", "mine", "1.0", "filelock")
        version = self.distro.path("/usr/bin/python3").readlink().name.removeprefix("python")
        install = ("install", "torch=2.8", "--python", version)
        self.exits(self.change(*install), 0)
        self.in_new_terminal(f"{self.PIP} mine")
        self.undo("ml stays", "needs them: filelock", "removed: numpy, torch")
        self.assertEqual(self.installed(), "filelock-3.0 mine-1.0")
        self.in_new_terminal(
            "ml/bin/python -c 'import mine, filelock' && ! ml/bin/python -c 'import torch'")
        self.exits(self.change(*install), 0)
        self.assertEqual(self.imported(), "2.8.0+cu128")

    def test_a_restore_takes_pytorch_from_the_index_that_is_set(self):
        self.index.add("simple", "filelock", "3.0")
        self.start_with(f"torch --index-url {self.index.url}/whl/cu128")
        self.distro_status("--env", ROOT)
        self.distro.remove(ROOT)
        result = self.pc.in_distro("restore", "--yes")
        self.assertNotIn("download.pytorch.org", result.text)
        self.assertEqual(self.imported(), "2.8.0+cu128")


class WithUv(WithPip):
    NEEDS = ("uv",)
    MAKE, PIP = "uv venv -q ml", "uv pip install -q --python ml"

    def setUp(self):
        super().setUp()
        give_uv(self.distro)
