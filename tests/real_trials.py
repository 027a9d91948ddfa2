"""Usage: real_trials.py BUILD_FOLDER CACHE_FOLDER [WORD]. Runs verify's trials with the real
packages. Without a GPU each must fail for that reason, and none may pass on the CPU."""

import subprocess
import tempfile
import unittest

from real import PROGRAMS, environment, in_python, main, wslcuda

ON_THE_CPU = """
import torch, try_package, {0}
try_package.ones = lambda *shape, kind="": torch.ones(*shape)
torch.Tensor.is_cuda = True
try_package.try_{0}({0})
print("right")"""


class Trials(unittest.TestCase):
    def test_each_fails_for_lack_of_a_gpu(self):
        no_driver = "Found no NVIDIA driver"
        for name, words, reason in [
                ("onnxruntime", "onnxruntime-gpu onnxruntime plain", "fell back to the CPU"),
                ("onnxruntime", "onnxruntime-gpu onnxruntime preloaded", "fell back to the CPU"),
                ("packages", "cupy cupy plain", "cudaErrorInsufficientDriver"),
                ("packages", "triton triton plain", no_driver),
                ("torchvision", "torchvision torchvision plain", no_driver),
                ("bitsandbytes", "bitsandbytes bitsandbytes plain", "not compiled with CUDA"),
                ("torchaudio", "torchaudio torchaudio plain", "not compiled with CUDA"),
                ("numba", "numba-cuda numba.cuda plain", "driver library cannot be found"),
                ("numba", "llama-cpp-python llama_cpp plain", "every model on the CPU")]:
            with self.subTest(words), tempfile.TemporaryDirectory() as folder:
                result = subprocess.run(
                    [environment(name) / "bin/python", "-B", PROGRAMS / "try_package.py",
                     *words.split()], cwd=folder, capture_output=True, text=True)
                self.assertEqual(result.stdout.split()[-2:], ["wslcuda:stage", "run"])
                self.assertIn(reason, result.stderr.splitlines()[-1])

    def test_the_calls_give_the_expected_results_on_the_cpu(self):
        for name in ("torchvision", "torchaudio"):
            with self.subTest(name):
                self.assertEqual(in_python(name, ON_THE_CPU.format(name)), "right")
        said = in_python("numba",
                         "import os, try_package; os.environ['NUMBA_ENABLE_CUDASIM'] = '1'\n"
                         "from numba import cuda; try_package.try_numba_cuda(cuda); print('right')")
        self.assertEqual(said.split()[-1], "right")

    def test_verify_catches_onnxruntime_falling_back(self):
        checks = wslcuda("verify", "--env", environment("onnxruntime"))[1]
        self.assertEqual(checks["verify.kernel"]["status"], "ok")
        self.assertEqual(checks["verify.packages"]["status"], "fail")
        self.assertIn("fell back to the CPU", str(checks["verify.packages"]))

    def test_a_cpu_build_of_condas_is_known_by_look_and_by_trial(self):
        for command, check, status in [("status", "python.packages", "warn"),
                                       ("verify", "verify.packages", "fail")]:
            found = wslcuda(command, "--env", environment("numba"))[1][check]
            self.assertEqual(found["status"], status, found)
            self.assertRegex(found["summary"], "llama-cpp-python .*CPU")


if __name__ == "__main__":
    main()
