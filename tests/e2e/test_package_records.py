"""Packages beside the frameworks: their records, their compilers and their trials."""

import json
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from sim.software import TRAINED, Environment, full_toolkit, library

from .case import PCTest

ROOT = Path(__file__).resolve().parents[2]
TRY_PACKAGE = ROOT / "shared/verify/programs/try_package.py"


class Settings(PCTest):
    def test_fix_sets_one_variable_and_clears_a_stale_one(self):
        environment = Environment(self.distro, active=False)
        self.distro.append("/home/me/.bashrc", "export BNB_CUDA_VERSION=122\n. ~/ml/bin/activate\n")
        environment.torch("2.8.0", "12.8")
        environment.package("vllm", "0.25.1", "torch==2.8.0")
        environment.package("bitsandbytes", "0.49.1", "torch")
        self.distro.write(f"{environment.site}/bitsandbytes/libbitsandbytes_cuda128.so",
                          library("libbitsandbytes_cuda128.so"))
        self.finds(self.status(), "python.packages", "fail", "BNB_CUDA_VERSION=122",
                   "libbitsandbytes_cuda122.so", "UVA is not available")
        self.pc.on_windows("fix", "python.packages", "--yes")
        said = self.pc.shell('echo "[$BNB_CUDA_VERSION] $VLLM_WSL2_ENABLE_PIN_MEMORY"').text
        self.assertIn("[] 1", said)
        self.assertNotIn("python.packages", self.alarms(self.status()))


class Compilers(PCTest):
    def test_they_are_looked_for_where_the_packages_look(self):
        environment = Environment(self.distro)
        environment.torch("2.8.0", "12.8")
        environment.package("triton", "3.4.0")
        environment.package("unsloth", "2025.10.3", "triton")
        self.finds(self.status(), "python.compilers", "warn", "no C compiler and no Python.h",
                   "build-essential", "python3.11-dev")
        self.distro.gcc(13)
        self.distro.write("/usr/include/python3.11/Python.h", "")
        self.finds(self.status(), "python.compilers", "ok", "triton 3.4.0")

        self.distro.write("/home/me/splat/setup.py", "setup(ext_modules=[CUDAExtension('c', [])])")
        self.distro.write(full_toolkit(self.distro, "11.8") + "/nvvm/lib64/libnvvm.so.4", "")
        self.finds(self.distro_status(cwd="/home/me/splat"), "python.compilers", "warn",
                   "CUDA 11.8", "splat/setup.py", "install cuda=12.8 --env /home/me/ml")


class Trials(PCTest):
    def test_each_package_is_tried_and_judged(self):
        environment = Environment(self.distro)
        environment.torch("2.8.0", "12.8")
        environment.package("torch", "2.8.0+cu128", "triton==3.4.0")
        for name, version in [("triton", "3.4.0"), ("ctranslate2", "4.7.0"), ("numba", "0.61.2"),
                              ("onnxruntime", "1.23.2"), ("cupy-cuda12x", "14.0.1")]:
            environment.package(name, version)
        environment.package("faster-whisper", "1.2.0", "ctranslate2", "onnxruntime")

        def verify(cases):
            environment.acts(f'echo "$2 $4 $5" >> /tmp/tried\ncase "$2 $4" in {cases} esac\n'
                             f'echo "{TRAINED}"')
            return self.pc.in_distro("verify", "--json")

        preloads = '"ctranslate2 plain") exit 1;; ctr*) echo wslcuda:preloaded_by import torch;;'
        report = self.exits(verify(preloads), 0).json
        self.finds(report, "verify.packages", "ok", "ctranslate2 4.7.0 (only after import torch)",
                   "cupy-cuda12x 14.0.1", "torch.compile (triton 3.4.0)")
        self.assertEqual(self.distro.path("/tmp/tried").read_text().split(), (
            "torch ctranslate2 plain libcublas.so.12 ctranslate2 preloaded libcublas.so.12 "
            "cupy plain triton plain").split())
        report = self.exits(verify("triton*) exit 1;;"), 0).json
        self.finds(report, "verify.packages", "warn", "torch.compile", "build-essential")
        report = self.exits(verify("cupy*) echo 'KeyError: odd' >&2; exit 1;;"), 1).json
        self.finds(report, "verify.packages", "fail", "cupy-cuda12x 14.0.1 failed", "KeyError: odd")
        report = verify("torch*) exit 1;;").json
        self.finds(report, "verify.packages", "ok", "Not tried, because verify.torch fails")


class TrialScript(unittest.TestCase):
    def test_a_descriptor_has_a_trial_just_if_it_has_a_note(self):
        rows = [json.loads(path.read_text())["known_packages"]["rows"][0]
                for path in (ROOT / "shared/data").glob("package_*.json")]
        self.assertEqual({row["name"].replace("-", "_") for row in rows if "trial_note" in row},
                         set(re.findall(r"^def try_(\w+)", TRY_PACKAGE.read_text(), re.M)))

    def test_a_right_result_from_the_cpu_fails(self):
        session = ("class InferenceSession:\n"
                   "    def __init__(self, model, providers): pass\n"
                   "    def run(self, *_): return [self]\n"
                   "    def item(self): return 4\n"
                   "    def get_providers(self): return ['%sExecutionProvider']\n")
        for provider, libraries, ending in [("CUDA", [], "wslcuda:stage done"),
                                            ("CPU", [], "the session fell back to the CPU"),
                                            ("CUDA", ["libgone.so"], "No such file or directory")]:
            with self.subTest(provider), tempfile.TemporaryDirectory() as folder:
                Path(folder, "onnxruntime.py").write_text(session % provider)
                Path(folder, "numpy.py").write_text("def ones(*_): pass")
                result = subprocess.run(
                    [sys.executable, "-B", TRY_PACKAGE, "onnxruntime-gpu", "onnxruntime", "plain",
                     *libraries], env={"PYTHONPATH": folder}, capture_output=True, text=True)
                self.assertTrue((result.stdout + result.stderr).strip().endswith(ending), result)
