"""Installs of several GPU packages with a real installer, from an index on loopback.
test_stacks.py runs them with uv, and tests/real_stacks.py with pip and conda too."""

from sim.extensions import give_compilers, offer_extension
from sim.index import TRAINS, Index, torch_files
from sim.real_python import PYTHON
from sim.software import cudnn_sonames, library

ROOT = "/home/me/ml"
WHEELS = "/home/me/.local/share/wslcuda/wheels"


class Stacks:
    """For a ChangeTest, whose `give_tools` says what installs."""

    IS_SLOW = True
    OPTIONS = ("--python", PYTHON.name.removeprefix("python"))
    ACTIVATION = f". {ROOT}/bin/activate"

    def setUp(self):
        super().setUp()
        self.index = Index()
        self.addCleanup(self.index.close)
        self.index.add_torch("2.8.0", "0.23.0", "12.6")
        self.index.add_torch("2.99.0", "0.114.0", "13.0")
        self.index.add("simple", "torch", "2.99.0", files=torch_files("2.99.0+cu130", "13.0"))
        self.index.add("simple", "torch", "2.8.0", files=torch_files("2.8.0+cu128", "12.8"))
        self.index.add("whl/cu126", "requests", "2.28.1")
        self.index.add("simple", "requests", "2.32.5")
        self.distro.write("/etc/pip.conf", f"[global]\nindex-url = {self.index.url}/simple\n")
        self.distro.env |= {
            "PIP_RETRIES": "0", "UV_HTTP_RETRIES": "0", "PIP_DISABLE_PIP_VERSION_CHECK": "1",
            "UV_CACHE_DIR": "/tmp/uv", "UV_PYTHON_DOWNLOADS": "never",
            "https_proxy": "http://127.0.0.1:9"}
        self.exits(self.pc.on_windows(
            "config", "set", f"wslcuda.torchIndex={self.index.url}/whl", "wslcuda.stallTimeout=1",
            f"wslcuda.mirror={self.index.url}", f"wslcuda.condaChannel={self.index.url}/none"), 0)
        self.give_tools()

    def install(self, *words):
        return self.pc.in_distro("install", *words, "--env", ROOT, *self.OPTIONS, "--yes")

    def installed(self):
        found = self.distro.path(ROOT).glob("lib/python3.??/site-packages/*.dist-info")
        return {name: version for name, version in (path.stem.split("-") for path in found)
                if name not in ("pip", "setuptools", "wheel", "packaging")}

    def files(self):
        return {name: value for name, value in self.snapshot().items()
                if name.startswith(ROOT) and "__pycache__" not in name}

    def add_speech_packages(self):
        for version, major in [("1.26.0", "12"), ("1.31.0", "13")]:
            self.index.add("simple", "onnxruntime_gpu", version,
                           files={"onnxruntime/__init__.py": f"CUDA = {major}\n{TRAINS}"})
        self.index.add("simple", "onnxruntime", "1.31.0",
                       files={"onnxruntime/__init__.py": "CUDA = None\n"})
        self.index.add("simple", "ctranslate2", "4.8.1")
        self.index.add("simple", "faster_whisper", "1.2.1", "ctranslate2", "onnxruntime",
                       "requests>=2.32")
        for part in ("cuda_runtime", "cufft", "curand", "cuda_nvrtc"):
            self.index.add("simple", f"nvidia_{part}_cu12", "12.6.1")
        for part, version, names in [("cublas", "12.6.1", ["libcublas.so.12", "libcublasLt.so.12"]),
                                     ("cudnn", "9.10.2", cudnn_sonames("9.10.2"))]:
            self.index.add("simple", f"nvidia_{part}_cu12", version,
                           files={f"nvidia/{part}/lib/{name}": library(name) for name in names})

    def test_the_commands_of_a_plan_and_install_give_one_working_stack(self):
        self.add_speech_packages()
        words = ("torch=2.8", "onnxruntime", "faster-whisper")
        self.pc.gpu(cards=[("6.1", 0, "GTX 1070")])
        planned = self.pc.in_distro("plan", *words, "--env", ROOT, *self.OPTIONS, "--json").json
        [step, *_] = self.install(*words, "--dry-run", "--json").json["steps"]
        self.assertEqual(self.index.requests, [])
        run = step["command"].split(" && ")
        self.assertEqual(planned["commands"][:len(run)], run)
        self.exits(self.install(*words), 0, "ONNX Runtime")
        self.assertLessEqual({"torch": "2.8.0+cu126", "torchvision": "0.23.0+cu126",
                              "numpy": "2.1.2", "onnxruntime_gpu": "1.26.0",
                              "requests": "2.32.5"}.items(), self.installed().items())
        self.assertNotIn("onnxruntime", self.installed())
        [export] = (line for line in planned["commands"] if line.startswith("export"))
        show = "echo $LD_LIBRARY_PATH"
        self.assertCountEqual(self.in_new_terminal(f"{self.ACTIVATION}; {show}").split(":"),
                              self.in_new_terminal(f"{export}; {show}").split(":"))
        self.assertEqual(self.in_new_terminal(
            f"{self.ACTIVATION}; python -c 'import ctypes, onnxruntime; "
            "ctypes.CDLL(\"libcublas.so.12\"); print(onnxruntime.CUDA)'"), "12")
        self.assertEqual(self.failures(self.distro_status("--env", ROOT)), [])
        self.exits(self.install(*words), 0, "No file needs to change")

    def test_a_newer_release_is_looked_up_and_stays_and_bad_input_changes_nothing(self):
        self.exits(self.install("torch=2.99", "--dry-run"), 0, "could not be looked up")
        self.assertEqual(self.index.requests, [])
        self.exits(self.install("torch=2.50"), 1, "no build of PyTorch 2.50", "2.99")
        self.exits(self.install("torch=2.99"), 0, "was found at")
        self.assertEqual(self.installed()["torchvision"], "0.114.0+cu130")
        before = self.files()
        self.exits(self.install("torch"), 0, "so it stays", "No file needs to change")
        self.exits(self.install("vllm"), 1, "back from 2.99.0+cu130", "torch=2.13")
        self.exits(self.install("cupy"), 3, "cupy-cuda13x", "as they were")
        self.index.add("simple", "bitsandbytes", "0.50.0", "torch<2.9")
        self.exits(self.install("bitsandbytes"), 3, "torch<2.9", "as they were")
        self.add_speech_packages()
        self.index.cut_at = len(self.index.requests) + 4
        self.exits(self.install("faster-whisper"), 3, "as they were")
        self.exits(self.install("torch=2.98"), 3, "its index could not be asked")
        self.assertEqual(self.files(), before)

    def test_what_must_be_compiled_is_built_once_and_moves_with_torch(self):
        offer_extension(self.index, "flash_attn", "2.8.3", "einops")
        self.index.add("simple", "einops", "1.0")
        self.exits(self.install("flash-attn", "torch=2.8"), 3, "build-essential")
        self.assertFalse(self.distro.path(ROOT).exists())
        give_compilers(self.distro, "12.6", "13.0")
        self.pc.gpu(cards=[("8.9", 0, "RTX 4070")])
        self.index.add_torch("2.8.0", "0.23.0", "12.8")
        for _ in range(2):
            self.distro.remove(ROOT)
            self.exits(self.install("flash-attn", "torch=2.8"), 0, "is kept in")
            self.assertIn("einops", self.installed())
        self.assertEqual(self.text_of("/tmp/builds"), "2.8.0+cu128 /usr/local/cuda-12.6 8.9 80\n")
        self.exits(self.install("torch=2.99"), 0, "flash-attn is compiled")
        self.assertIn("2.99.0+cu130 /usr/local/cuda-13.0", self.text_of("/tmp/builds"))
        self.assertEqual(len(list(self.distro.path(WHEELS).glob("*/flash_attn-*.whl"))), 2)
        profile = max((self.windows.home / "profiles").rglob("profile.ini"))
        self.assertIn("flash_attn-2.8.3-py3-none-any.whl", profile.read_text())
