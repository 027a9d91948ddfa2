"""Usage: real.py BUILD_FOLDER CACHE_FOLDER [WORD]. Checks wslcuda against software that others
wrote: this machine's toolkit, and environments from conda-forge, which stay in CACHE_FOLDER.

Each is compared with what it says of itself. The GPU is the stand-in driver. Needs root."""

import ctypes
import json
import os
import re
import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

BUILD, CACHE = (Path(folder).resolve() for folder in sys.argv[1:3])
PROGRAMS = Path(__file__).resolve().parents[1] / "shared/verify/programs"
ENVIRONMENTS = {
    "nvcc12": ["cuda-nvcc=12.1"], "nvcc13": ["cuda-nvcc=13.2"],
    "torch": ["pytorch=2.10.0=cuda129*"], "torchcpu": ["pytorch=2.5.1=cpu*"],
    "tf": ["tensorflow=2.14.0=cuda*"], "tfold": ["tensorflow=2.6.2=cuda112*"],
    "tfcpu": ["tensorflow=2.19.1=cpu*"], "tf1": ["tensorflow=1.14"],
    "jax": ["jax", "jaxlib=0.9.*=cuda*"], "python": ["python=3.12"], "uv": ["uv"],
    "packages": ["pytorch=2.10.0=cuda129*", "cupy", "llama.cpp=7880=cuda129*"],
    "onnxruntime": ["onnxruntime=1.30.0=*cuda129"],
    "torchvision": ["torchvision=0.20.1=cuda118*"],
    "bitsandbytes": ["bitsandbytes=0.49=cuda129*"],
    "cuobjdump": ["cuda-cuobjdump"],
    "torchaudio": ["torchaudio=2.10.0=cpu*"],
    "numba": ["numba-cuda", "llama-cpp-python", "llama.cpp=*=cpu*"],
    "bazel6": ["bazel=6"], "bazel7": ["bazel=7"]}
WITH_GPU = ('mount -t tmpfs none /run && mkdir /run/pc && '
            'printf "581.57 13000 none\\n8.9 0 RTX 4070\\n" > /run/pc/gpu.txt && exec "$@"')


def environment(name):
    root = CACHE / name
    if not (root / "conda-meta").exists():
        subprocess.run(["micromamba", "create", "-qy", "-p", root, "-c", "conda-forge",
                        *ENVIRONMENTS[name]], check=True,
                       env=os.environ | {"CONDA_OVERRIDE_CUDA": "13.2" if "13" in name else "12.9"})
    return root


def output(*command, **options):
    return subprocess.run(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL, text=True,
                          **options).stdout.strip()


def report(*args):
    with tempfile.TemporaryDirectory() as folder:
        shutil.copy(BUILD / "tests/driver.so", f"{folder}/libcuda.so.1")
        variables = {name: value for name, value in os.environ.items() if name != "CUDA_HOME"}
        command = ["unshare", "-m", "sh", "-c", WITH_GPU, "-", BUILD / "bin/wslcuda", *args]
        return json.loads(output(*command, "--json", env=variables | {"LD_LIBRARY_PATH": folder}))


def wslcuda(*args):
    said = report(*args)
    return said["facts"]["distros"][0]["facts"], {each["id"]: each for each in said["checks"]}


def in_python(name, code):
    return output(environment(name) / "bin/python", "-c", code, cwd=PROGRAMS)


class Toolkits(unittest.TestCase):
    def agrees_with_nvcc(self, nvcc, *args):
        facts, checks = wslcuda("status", *args)
        release = re.search(r"release (\d+\.\d+)", output(nvcc, "--version"))[1]
        self.assertEqual(facts["toolkits"]["found"][0]["version"], release)
        self.assertEqual([i for i, check in checks.items() if check["status"] in ("warn", "fail")],
                         ["gpu.smi"])
        self.assertIn("sm_89", output(nvcc, "--list-gpu-code"))
        self.assertEqual(checks["toolkit.gpu"]["status"], "ok")
        with tempfile.TemporaryDirectory() as folder:
            for target in output(nvcc, "--list-gpu-code").split():
                subprocess.run([Path(nvcc).with_name("ptxas"), f"-arch={target}", "-o",
                                f"{folder}/out", PROGRAMS / "black_scholes.ptx"], check=True)
        # The real runtime does not take the stand-in for a driver, but the program is built.
        facts, checks = wslcuda("verify", *args)
        self.assertEqual(checks["verify.kernel"]["status"], "ok")
        self.assertEqual(facts["trials"]["nvcc"]["stage"], "run")
        self.assertIn("CUDA error", facts["trials"]["nvcc"]["output"])

    def test_conda_nvcc(self):
        for name in ("nvcc12", "nvcc13"):
            with self.subTest(name):
                self.agrees_with_nvcc(environment(name) / "bin/nvcc", "--env", environment(name))

    @unittest.skipUnless(shutil.which("nvcc"), "this machine has no toolkit")
    def test_this_machine(self):
        self.agrees_with_nvcc(shutil.which("nvcc"))
        toolkits = wslcuda("status")[0]["toolkits"]
        number = ctypes.c_int()
        ctypes.CDLL("libnccl.so.2").ncclGetVersion(ctypes.byref(number))
        for name, code in [("nccl", number.value),
                           ("cudnn", ctypes.CDLL("libcudnn.so.9").cudnnGetVersion())]:
            self.assertEqual(toolkits[name]["found"][0]["header_version"],
                             f"{code // 10000}.{code // 100 % 100}.{code % 100}")


class Frameworks(unittest.TestCase):
    def read(self, name, module, status):
        facts, checks = wslcuda("status", "--env", environment(name))
        self.assertEqual(checks[f"python.{module}"]["status"], status, checks[f"python.{module}"])
        self.assertEqual(facts["python"][module]["version"],
                         in_python(name, f"import {module}; print({module}.__version__)"))
        return facts["python"][module]

    def test_torch_loads_the_files_that_were_predicted(self):
        torch = self.read("torch", "torch", "ok")
        question = "import torch; print(torch.version.cuda, torch._C._cuda_getArchFlags())"
        cuda, *targets = in_python("torch", question).split()
        self.assertEqual(torch["cuda"], cuda)
        self.assertEqual(torch["targets"], [each for each in targets if each != "sm_120"])
        mapped = in_python("torch", "import torch; print(open('/proc/self/maps').read())")
        linked = [each for each in torch["libraries"] if "libcudnn_" not in each["name"]]
        self.assertGreater(len(linked), 6)
        for library in linked:
            self.assertIn(library["files"][0]["target"], mapped)

    def test_tensorflow(self):
        for name in ("tf", "tfold"):
            with self.subTest(name):
                found = self.read(name, "tensorflow", "ok")
                said = json.loads(in_python(name, "import json, tensorflow as tf; "
                                            "print(json.dumps(tf.sysconfig.get_build_info()))"))
                self.assertEqual([found["cuda"], found["cudnn"], found["targets"]],
                                 [said["cuda_version"], said["cudnn_version"],
                                  said["cuda_compute_capabilities"]])

    def test_jax(self):
        self.assertEqual(self.read("jax", "jax", "ok")["cuda"], "12")

    def test_builds_for_the_cpu_are_known_by_look_and_by_trial(self):
        for name, module in [("torchcpu", "torch"), ("tfcpu", "tensorflow"), ("tf1", "tensorflow")]:
            with self.subTest(name):
                self.assertEqual(self.read(name, module, "warn")["for_cuda"], "no")
                check = wslcuda("verify", "--env", environment(name))[1][f"verify.{module}"]
                self.assertEqual(check["status"], "fail")
                self.assertIn("CPU-only", check["fix"])

    def test_each_training_step_lowers_the_loss_on_the_cpu(self):
        steps = {"torch": "torch, 'cpu'", "tensorflow": "tensorflow, '/device:CPU:0'",
                 "jax": "jax, jax.devices('cpu')[0]"}
        for name, module in [("torch", "torch"), ("torchcpu", "torch"), ("jax", "jax"),
                             *((each, "tensorflow") for each in ("tf", "tfold", "tfcpu", "tf1"))]:
            with self.subTest(name):
                said = in_python(name, f"import train, {module}; "
                                 f"print(*train.step_of_{module}({steps[module]}))")
                before, after = map(float, said.splitlines()[-1].split())
                self.assertTrue(0 < after < before - 0.01, said)


def main():
    unittest.main(argv=[sys.argv[0], *(f"-k{word}" for word in sys.argv[3:])])


if __name__ == "__main__":
    main()
