"""run: what it sets, and that it stays out of the command's way."""

import os
import shutil
import signal
import subprocess
import tempfile
import unittest
from pathlib import Path

from sim.distro import GIB, WSL_LIB
from sim.software import Environment, full_toolkit
from sim.workshop import Workshop

from .changes import BASHRC, ChangeTest

NVCC = Path("/usr/local/cuda/bin/nvcc")
WITH_GPU = ('mount -t tmpfs none /run && mkdir /run/pc && '
            'printf "581.57 13000 none\\n8.9 0 RTX 4070\\n" > /run/pc/gpu.txt && exec "$@"')


class Settings(ChangeTest):
    def variables(self, *args):
        self.result = self.exits(self.pc.in_distro("run", *args, "--", "env"), 0)
        return dict(line.partition("=")[::2] for line in self.result.out.splitlines())

    def test_the_toolkit_matches_the_framework_whose_libraries_stay_first(self):
        roots = [full_toolkit(self.distro, version, on_path=False)
                 for version in ("11.8", "12.4", "12.6")]
        self.exits(self.pc.in_distro("use", "cuda=11.8", "--yes"), 0)
        self.assertEqual(self.variables()["CUDA_HOME"], roots[0])
        environment = Environment(self.distro, active=False)
        environment.torch("2.5.1", "12.4")
        before = self.snapshot()
        found = self.variables("--env", "ml")
        self.assertEqual((found["CUDA_HOME"], found["CUDACXX"], found["PATH"].split(":")[0]),
                         (roots[1], f"{roots[1]}/bin/nvcc", f"{roots[1]}/bin"))
        libraries = found["LD_LIBRARY_PATH"].split(":")
        self.assertEqual((libraries[0], libraries[-1]), (WSL_LIB, f"{roots[1]}/lib64"))
        self.assertIn(f"{environment.site}/nvidia/nvjitlink/lib", libraries)
        self.assertIn(f"CUDA_HOME={roots[1]}", self.result.err)
        self.assertEqual(self.variables("--env", "ml", "--cuda", "12.6")["CUDA_HOME"], roots[2])
        self.assertEqual(self.snapshot(), before)
        self.exits(self.pc.in_distro("run", "--cuda", "13.0", "env"), 2, "install cuda=13.0")

    def test_the_users_own_settings_stay(self):
        old = full_toolkit(self.distro, "11.8", on_path=False)
        full_toolkit(self.distro, "12.4", on_path=False)
        Environment(self.distro).torch("2.5.1", "12.4")
        own = {"CUDA_HOME": old, "MAX_JOBS": "64", "TORCH_CUDA_ARCH_LIST": "7.5",
               "CUDAHOSTCXX": "c++"}
        self.distro.gcc(14)
        self.distro.append(BASHRC, "export LD_LIBRARY_PATH=/mine " + " ".join(
            f"{name}={value}" for name, value in own.items()) + "\n")
        found = self.variables()
        self.assertEqual({name: found[name] for name in own}, own)
        self.assertTrue(found["LD_LIBRARY_PATH"].endswith(":/mine"))
        self.assertNotIn("NVCC_PREPEND_FLAGS", found)
        self.exits(self.result, 0, "MAX_JOBS=64 stays", "Add --cuda 12.4")

    def test_compiler_architectures_and_jobs(self):
        full_toolkit(self.distro, "11.8")
        self.assertNotIn("CC", self.variables())
        self.distro.gcc(13)
        self.distro.memory(4 * GIB)
        self.pc.gpu(cards=[("6.1", 0, "GTX 1080"), ("8.9", 0, "RTX 4070"), ("12.0", 0, "RTX 5090")])
        found = self.variables()
        expected = {"CUDAARCHS": "61;89;90", "TORCH_CUDA_ARCH_LIST": "6.1;8.9;9.0+PTX",
                    "CUDAHOSTCXX": "/usr/bin/g++-10", "CC": "/usr/bin/gcc-10", "MAX_JOBS": "1",
                    "NVCC_PREPEND_FLAGS": "-ccbin /usr/bin/g++-10",
                    "CMAKE_BUILD_PARALLEL_LEVEL": "1"}
        self.assertEqual({name: found[name] for name in expected}, expected)
        pasted = self.in_new_terminal(self.pc.in_distro("run", "--dry-run", "env").out)
        for name in (*expected, "LD_LIBRARY_PATH"):
            self.assertIn(f"{name}={found[name]}", pasted.splitlines())


class Process(ChangeTest):
    def test_words_and_exit_codes_pass_unchanged_from_either_side(self):
        words = ["--json", "--", "a b", "$HOME", "", "王"]
        for run in (self.pc.in_distro, self.pc.on_windows):
            result = run("run", "sh", "-c", 'printf "%s|" "$@"; exit 42', "-", *words)
            self.exits(result, 42)
            self.assertEqual(result.out, "|".join(words) + "|")
        self.exits(self.pc.in_distro("run", "--", "absent"), 127, "absent cannot be started")
        self.exits(self.pc.in_distro("run", "/etc/passwd"), 126)
        self.exits(self.pc.in_distro("run", "env", sudo=True), 2, "without sudo")

    def test_windows_folder_and_paths_are_translated(self):
        result = self.pc.on_windows("run", "sh", "-c", 'pwd; echo "$0"', r"C:\pc\a b")
        self.assertEqual(result.out, f"/mnt/c/users/{self.pc.workshop.user}\n/mnt/c/pc/a b\n")

    def test_a_signal_reaches_the_command_and_its_end_is_ours(self):
        for trap, code in [("trap 'exit 7' TERM", 7), (":", -signal.SIGTERM)]:
            process = self.pc.start_in_distro(
                "run", "sh", "-c", f"{trap}; echo $PPID; while sleep 0.1; do :; done",
                stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
            os.kill(int(process.stdout.readline()), signal.SIGTERM)
            process.communicate()
            self.assertEqual(process.returncode, code)

    def test_only_the_kernels_kill_is_called_a_lack_of_memory(self):
        self.distro.write("/proc/vmstat", "oom_kill 0\n", 0o666)
        killed = self.exits(self.pc.in_distro("run", "sh", "-c", "kill -9 $$"), 137)
        self.assertNotIn("memory", killed.err)
        for count, ending, code in [(1, "kill -9 $$", 137), (2, "exit 2", 2)]:
            script = f"echo oom_kill {count} > /proc/vmstat; {ending}"
            self.exits(self.pc.in_distro("run", "sh", "-c", script),
                       code, "ran out of memory", "MAX_JOBS=1", "config set")


@unittest.skipUnless(NVCC.exists(), "this machine has no toolkit")
class RealToolkit(unittest.TestCase):
    def test_a_cmake_project_builds_from_a_shell_without_cuda_settings(self):
        folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        (folder / "CMakeLists.txt").write_text(
            "cmake_minimum_required(VERSION 3.20)\nproject(p LANGUAGES CUDA)\n"
            "set(CMAKE_EXPORT_COMPILE_COMMANDS ON)\nadd_executable(p p.cu)\n")
        (folder / "p.cu").write_text("__global__ void k() {}\nint main() { k<<<1, 1>>>(); }\n")
        shutil.copy(Workshop.current.linux_double("driver.so"), folder / "libcuda.so.1")

        def start(*command):
            return subprocess.run(
                ["unshare", "-m", "sh", "-c", WITH_GPU, "-", *command], cwd=folder, text=True,
                env={"PATH": "/usr/bin:/bin", "HOME": folder, "LD_LIBRARY_PATH": folder},
                stdout=subprocess.PIPE, stderr=subprocess.STDOUT)

        self.assertNotEqual(start("cmake", "-B", "bare").returncode, 0)
        for words in (["-B", "out"], ["--build", "out"]):
            done = start(Workshop.current.build / "bin/wslcuda", "run", "--", "cmake", *words)
            self.assertEqual(done.returncode, 0, done.stdout)
        self.assertIn("sm_89", (folder / "out/compile_commands.json").read_text())
        self.assertEqual((folder / "out/p").read_bytes()[:4], b"\x7fELF")
