"""build tensorflow, with stand-ins for ./configure and Bazel. tests/real_build.py has real ones."""

import os
import signal
import subprocess
import time

from sim.checkout import bazel, build_toolkit, checkout, wheel
from sim.distro import GIB
from sim.software import MULTIARCH, Environment, nccl, package, place
from sim.workshop import copy_program

from .changes import BASHRC, ChangeTest

TF = "/home/me/tf"
RESULT = f"{TF}/.tf_configure.bazelrc"
WHEEL = "tensorflow-2.4.0-cp38-cp38-linux_x86_64.whl"


class BuildTest(ChangeTest):
    def ready(self, version="2.4.0", needs="3.1.0", python="3.8"):
        for name in ("chmod", "timeout", "yes", "ls", "ln"):
            copy_program(name, self.distro.root)
        self.pc.gpu(cards=[("8.6", 0, "RTX 3060")])
        self.distro.memory(12 * GIB, ("/dev/sdc", "partition", 8 * GIB))
        checkout(self.distro, version, needs)
        bazel(self.distro, needs)
        self.toolkit = build_toolkit(self.distro, "11.1", "8.0.5")
        self.env = Environment(self.distro, python=python)
        self.env.acts('echo "$*" >> /tmp/python.log')
        for name, number in [("numpy", "1.19.5"), ("wheel", "0.37"), ("Keras_Preprocessing", "1")]:
            self.env.package(name, number)
        self.distro.write(f"/wheels/{WHEEL}", "the wheel")

    def build(self, *args, run=None, **options):
        return (run or self.pc.in_distro)("build", "tensorflow", "--source", TF, *args, **options)

    def check(self, *args):
        return self.build("--check", "--json", *args).json

    def obstacles(self, report):
        """build.disk is left out, because it measures the real disk."""
        return [name for name in self.alarms(report) if name != "build.disk"]

    def script(self, *args):
        return self.exits(self.build("--dry-run", *args), 0).out


class Checks(BuildTest):
    def test_a_ready_machine_has_no_obstacle_and_hears_of_the_ready_wheel_first(self):
        self.ready("2.5.0", "3.7.2")
        before = self.snapshot()
        report = self.check()
        self.assertEqual(self.obstacles(report), [])
        self.assertEqual(report["ready_wheel"], "wslcuda install tensorflow=2.5")
        self.assertEqual([check["id"] for check in report["checks"]], [
            f"build.{name}" for name in ("bazel", "python", "cuda", "compiler", "memory", "disk")])
        self.assertTrue(self.exits(self.build("--check", run=self.pc.on_windows), 0).out
                        .startswith("A ready wheel"))
        self.assertEqual(self.snapshot(), before)

    def test_every_obstacle_is_named_at_once_and_the_script_has_every_fix(self):
        self.ready(python="3.9")
        bazel(self.distro, "0.26.1")
        self.distro.gcc(13)
        self.distro.remove("/usr/bin/gcc-10", f"{self.toolkit}/include/cupti.h")
        self.distro.write("/usr/bin/apt-get", "", 0o755)
        self.distro.memory(2 * GIB)
        report = self.check()
        self.finds(report, "build.bazel", "fail", "3.1.0", "0.26.1", "Bazelisk", "no root")
        self.finds(report, "build.python", "fail", "h5py", "up to 3.8", "python=3.8")
        self.finds(report, "build.cuda", "fail", "cupti.h")
        self.finds(report, "build.compiler", "fail", "up to 10", "g++-10")
        self.finds(report, "build.memory", "warn", "wslcuda config set memory=")
        lines = report["script"].splitlines()
        self.assertEqual(lines[-2], f"wslcuda build tensorflow --check --source {TF} "
                                    "--env ~/venvs/tensorflow-2.4 --cuda 11.1")
        self.assertFalse([line for line in lines if line.startswith("wsl ")])
        subprocess.run(["bash", "-n"], input=report["script"].encode(), check=True)
        self.assertTrue(self.exits(self.build("--yes"), 1).out.endswith(report["script"]))
        self.assertEqual(self.text_of("/tmp/configure.log"), "")

    def test_which_bazel_a_checkout_needs(self):
        self.ready()
        self.distro.remove(f"{TF}/.bazelversion")
        for script, present, status, part in [
                ("", "3.1.0", "ok", "3.1.0"), ("", "3.7.2", "warn", "3.1.0"),
                ("", "4.0.0", "fail", ""),
                ("_TF_MIN_BAZEL_VERSION = '3.1.0'\n_TF_MAX_BAZEL_VERSION = '3.99.0'", "3.7.2",
                 "ok", ""),
                ("check_bazel_version('0.24.1', '0.25.2')", "0.26.1", "fail", "0.24.1")]:
            self.distro.write(f"{TF}/configure.py", script)
            bazel(self.distro, present)
            self.finds(self.check(), "build.bazel", status, part)
        bazel(self.distro, "0.24.1", "/home/me/.local/bazel-0.24.1/bin/bazel")
        self.finds(self.check(), "build.bazel", "ok", ".local/bazel-0.24.1")
        self.distro.remove("/home/me/.local/bazel-0.24.1")
        self.distro.write("/usr/bin/bazelisk", "#!/bin/sh\necho > /tmp/downloaded\n", 0o755)
        self.finds(self.check(), "build.bazel", "ok", "Bazelisk")
        self.assertIn("USE_BAZEL_VERSION=0.24.1", self.script())
        self.assertEqual(self.text_of("/tmp/downloaded"), "")

    def test_the_checkouts_own_pins_count(self):
        self.ready()
        self.distro.write(f"{TF}/tensorflow/tools/pip_package/setup.py",
                          "REQUIRED = [\n    'numpy >= 1.16.0, < 1.19.0',\n    'six',\n]\n")
        self.finds(self.check(), "build.python", "warn", "pip install 'numpy>=1.16.0,<1.19.0'")

    def test_the_users_toolkit_is_taken_and_not_the_default(self):
        self.ready()
        build_toolkit(self.distro, "11.4", "8.2.4", on_path=False)
        self.assertIn("TF_CUDA_PATHS=/usr/local/cuda-11.1\n", self.script())
        self.assertIn("TF_CUDA_PATHS=/usr/local/cuda-11.4\n", self.script("--cuda", "11.4"))
        self.finds(self.check("--cuda", "11.2"), "build.cuda", "fail", "cuda_11.2.2")

    def test_the_moved_cublas_and_a_repository_taken_for_nccl(self):
        self.ready("2.1.0", "0.27.1", "3.7")
        self.pc.gpu(cards=[("5.2", 0, "Tesla M40")])
        root = build_toolkit(self.distro, "10.1", "8.0.5")
        subprocess.run(f"rm {self.distro.path(root)}/*/*cublas*", shell=True, check=True)
        self.finds(self.check(), "build.cuda", "fail", "cublas_api.h", "libcublas.so")
        self.distro.write("/usr/include/cublas_api.h", "")
        place(self.distro, MULTIARCH, "libcublas.so.10", "10.2.1")
        package(self.distro, "nccl-repo-ubuntu1804-2.4.8", "1")
        self.finds(self.check(), "build.cuda", "warn", "nccl.h", "only adds a repository")
        self.distro.append(BASHRC, "export TF_NCCL_VERSION=2\n")
        self.finds(self.check(), "build.cuda", "fail", "nccl.h")
        nccl(self.distro, root, "2.4.8")
        self.finds(self.check(), "build.cuda", "ok", "cuBLAS lies outside")
        self.assertIn(f"TF_CUDA_PATHS='{root},/usr'", self.script())
        self.assertIn(f"NCCL_HDR_PATH={root}/include\n", self.script())

    def test_an_older_gcc_beside_the_default_is_used(self):
        self.ready()
        self.distro.gcc(13)
        self.finds(self.check(), "build.compiler", "ok", "/usr/bin/gcc-10")

    def test_the_gpu_and_the_driver(self):
        self.ready()
        self.finds(self.check("--capability", "12.0"), "build.cuda", "warn", "PTX")
        self.assertIn("CAPABILITIES='8.0,6.1'", self.script("--capability", "sm_89,6.1"))
        self.finds(self.check("--capability", "3.0"), "build.cuda", "fail", "cannot compile")
        self.assertIn("CAPABILITIES='8.0,6.1'", self.script("--capability", "89,compute_61"))
        self.exits(self.build("--check", "--capability", "fast"), 2, "fast is no compute")
        self.pc.gpu(driver="440.33", cuda=10020)
        self.finds(self.check(), "build.cuda", "fail", "up to 10.2")

    def test_a_checkout_made_by_windows(self):
        self.ready()
        self.distro.write(f"{TF}/configure", "#!/bin/bash\r\n", 0o755)
        self.finds(self.check(), "build.disk", "fail", "line ends", "git clone")

    def test_a_folder_that_is_no_checkout(self):
        self.ready()
        for folder, cause in [("/tmp", "no TensorFlow checkout"), ("/none", "no folder"),
                              (f"{TF}/tensorflow", f"Did you mean {TF}?")]:
            self.exits(self.pc.in_distro("build", "tensorflow", "--source", folder), 2, cause)
        self.exits(self.pc.in_distro("build", "torch"), 2, "wslcuda run")


class Recipes(BuildTest):
    def test_each_era_has_its_variables_target_and_flags(self):
        self.ready()
        for version, needs, present, absent in [
                ("1.4.0", "0.5.4", ["CUDA_TOOLKIT_PATH=/usr/local/cuda-11.1", "TF_NEED_GCP=0",
                                    "--local_resources=9932,2,1.0", "NCCL_VERSION=1.3"], "_PATHS"),
                ("2.16.1", "6.5.0", [":build_pip_package", "--local_ram_resources=9932",
                                     "TF_NCCL_VERSION=''", "TF_PYTHON_VERSION=3.8"], "HERMETIC"),
                ("2.17.0", "6.5.0", [":wheel", "WHEEL_NAME=tensorflow"], "cuda_wheel"),
                ("2.18.0", "6.5.0", ["--config=cuda_wheel", "HERMETIC_CUDA_VERSION=12.5.1",
                                     "HERMETIC_CUDA_COMPUTE_CAPABILITIES=8.6"], "PYWRAP"),
                ("2.20.0", "7.4.1", ["--local_resources=memory=9932", "PYWRAP"], "TF_CUDA_PATHS")]:
            checkout(self.distro, version, needs)
            bazel(self.distro, needs)
            script = self.script().replace(f",{min(len(os.sched_getaffinity(0)), 4)},", ",2,")
            for part in present:
                self.assertIn(part, script)
            self.assertNotIn(absent, script)

    def test_jobs_fit_the_memory_and_arguments_go_to_bazel(self):
        self.ready()
        self.distro.memory(4 * GIB)
        self.assertRegex(self.script("--", "--config=mkl", "--copt=-O2 -g"),
                         r"--jobs=1 .* --config=mkl '--copt=-O2 -g'\n")

    def test_a_hermetic_build_gets_the_cuda_and_the_clang_for_a_new_gpu(self):
        self.ready("2.19.0", "6.5.0", "3.11")
        self.pc.gpu(cards=[("12.0", 0, "RTX 5090")])
        self.finds(self.check(), "build.compiler", "warn", "clang")
        for name in ("clang-18", "clang++-18"):
            self.distro.write(f"/usr/bin/{name}", "", 0o755)
        self.distro.write(f"{TF}/.bazelrc", "build:cuda_nvcc --config=cuda\n")
        self.assertRegex(self.script(), r"(?s)CUDA_VERSION=12.8.0.*=/usr/bin/clang-18.*cuda_nvcc")
        self.distro.write(f"{TF}/third_party/gpus/cuda/hermetic/cuda_redist_versions.bzl",
                          'CUDA_REDIST_JSON_DICT = {\n "12.5.1": ["x"],\n "12.6.3": ["y"],\n}\n')
        self.finds(self.check(), "build.cuda", "warn", "12.5.1", "PTX")
        self.finds(self.check("--cuda", "12.8"), "build.cuda", "fail", "12.5.1, 12.6.3")
        self.distro.write(f"{TF}/requirements_lock_3_12.txt", "")
        self.finds(self.check(), "build.python", "fail", "Python 3.12")

    def test_the_script_does_what_the_command_does_whatever_the_folder_is_called(self):
        self.ready()
        folder = "/home/me/it's $(here)"
        self.distro.path(TF).rename(self.distro.path(folder))
        script = self.pc.in_distro("build", "tensorflow", "--source", folder, "--dry-run").out
        self.assertIn(WHEEL, self.in_new_terminal(script))
        by_script = self.text_of(f"{folder}/.tf_configure.bazelrc")
        self.distro.remove(f"{folder}/.tf_configure.bazelrc")
        # This pip installs nothing.
        self.exits(self.pc.in_distro("build", "tensorflow", "--source", folder, "--yes"), 1,
                   "TensorFlow is not in")
        self.assertEqual(self.text_of(f"{folder}/.tf_configure.bazelrc"), by_script)
        self.assertEqual(len(set(self.text_of("/tmp/bazel.log").splitlines())), 1)


class Builds(BuildTest):
    def kept(self):
        return list(self.windows.home.glob("profiles/saved/*/*.whl"))

    def test_without_consent_nothing_happens(self):
        self.ready()
        before = self.snapshot()
        self.exits(self.build(), 2, "bazel build", "--yes")
        self.assertEqual(self.snapshot(), before)

    def test_a_wheel_that_is_not_installed_is_still_kept_and_outlives_the_distro(self):
        self.ready()
        answers = iter("yn")
        code, screen = self.in_terminal("build", "tensorflow", "--source", TF,
                                        typed=lambda: f"{next(answers)}\n")
        self.assertEqual((code, self.text_of("/tmp/python.log")), (0, ""), screen)
        self.assertIn("1200 of 24000 steps", screen)
        self.assertEqual([file.read_text() for file in self.kept()], ["the wheel"])
        self.reinstall()
        self.assertIn(f"{self.kept()[0].parent.name}/{WHEEL}",
                      self.pc.in_distro("restore", "--yes", "--offline").out)

    def test_a_wrong_or_endless_configure_leaves_the_users_file(self):
        self.ready()
        self.distro.write(RESULT, "mine\n")
        script = self.text_of(f"{TF}/configure")
        for start, cause in [("TF_CUDA_COMPUTE_CAPABILITIES=3.5,7.0", "to 3.5,7.0, and not to 8.6"),
                             ("CUDA_TOOLKIT_PATH=/usr/local", "CUDA_TOOLKIT_PATH to /usr/local,"),
                             ("while echo Which Python?; do :; done", "Which Python?"),
                             ("echo > .tf_configure.bazelrc; sleep 60", "did not end in 2 s"),
                             ("echo No cuDNN >&2; exit 1", "No cuDNN"), ("exit 0", "has not set")]:
            seconds = 2 if "sleep" in start else 100
            self.exits(self.pc.in_distro("config", "set", f"wslcuda.configureTimeout={seconds}"), 0)
            self.distro.write(f"{TF}/configure", f"{start}\n{script}", 0o755)
            self.exits(self.build("--yes"), 3, cause, "configure.log")
            self.assertEqual((self.text_of(RESULT), self.text_of("/tmp/bazel.log")), ("mine\n", ""))

    def test_ctrl_c_in_configure_leaves_the_users_file(self):
        self.ready()
        self.distro.write(RESULT, "mine\n")
        self.distro.write(f"{TF}/configure", f"echo half > {RESULT}; sleep 100", 0o755)
        process = self.pc.start_in_distro("build", "tensorflow", "--source", TF, "--yes",
                                          stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        while self.text_of(RESULT) != "half\n" and process.poll() is None:
            time.sleep(0.05)
        os.killpg(process.pid, signal.SIGINT)
        self.assertEqual((process.wait(), self.text_of(RESULT)), (3, "mine\n"))

    def test_a_failure_is_explained_and_a_rerun_goes_on(self):
        self.ready()
        self.distro.write(RESULT, "mine\n")
        self.distro.write("/proc/vmstat", "oom_kill 0\n", 0o666)
        for lines, parts in [
                ("echo oom_kill 1 > /proc/vmstat; echo 'gcc: fatal error: Killed signal terminated "
                 "program cc1plus'", ["kernel killed", "config set memory=", "cc1plus"]),
                ("echo Server terminated abruptly", ["has reported no kill"]),
                ("echo WARNING: Error downloading; echo No space left on device", ["disk is full"]),
                (r"printf 'ERROR: new \033[2J kind'", ["ERROR: new <1B>[2J kind"])]:
            self.distro.write("/tmp/bazel.sh", f"{lines}; exit 1")
            self.exits(self.build("--yes"), 3, "build.log", *parts)
        self.assertEqual(self.kept(), [])
        self.exits(self.build("--yes", run=self.pc.on_windows), 3)
        self.assertEqual(self.text_of("/tmp/configure.log"), "run\n")
        self.undo()
        self.assertEqual(self.text_of(RESULT), "mine\n")

    def test_other_changes_go_on_during_a_build_and_a_signal_reaches_bazel(self):
        self.ready()
        self.distro.write("/tmp/bazel.sh", "trap 'echo > /tmp/stopped; exit 8' TERM\n"
                                           "echo $PPID > /tmp/id; while sleep 0.1; do :; done")
        process = self.pc.start_in_distro("build", "tensorflow", "--source", TF, "--yes",
                                          stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
        while not self.text_of("/tmp/id") and process.poll() is None:
            time.sleep(0.05)
        self.exits(self.pc.in_distro("use", "cuda=11.1", "--yes"), 0)
        os.kill(int(self.text_of("/tmp/id")), signal.SIGTERM)
        self.assertIn(b"Interrupted", process.communicate()[1])
        self.assertEqual((process.returncode, self.text_of("/tmp/stopped")), (3, "\n"))


class WithRealPython(BuildTest):
    def test_from_checkout_to_an_installed_wheel_that_returns_after_a_reinstall(self):
        self.ready("2.17.0", "6.5.0")
        self.distro.write(BASHRC, ". ~/real/bin/activate\n")
        self.distro.remove(self.toolkit)
        build_toolkit(self.distro, "12.6", "8.9.7")
        self.give_python()
        self.exits(self.pc.shell("/usr/bin/python3 -m venv real"), 0)
        self.distro.remove("/wheels")
        self.distro.write("/wheels/tensorflow-2.17.0-py3-none-any.whl", wheel(
            "tensorflow", "2.17.0", {"tensorflow/__init__.py": "raise SystemExit('built by me')"}))
        self.distro.write(f"{TF}/tensorflow/__init__.py", "raise SystemExit('the source')")
        self.exits(self.pc.in_distro("--version"), 0)
        result = self.exits(self.pc.shell("cd tf && wslcuda build tensorflow --yes --json"), 1)
        self.finds(result.json, "verify.tensorflow", "fail", "built by me")
        self.assertIn("/profiles/saved/", result.json["wheel"])
        self.finds(self.status(), "recovery.profile", "ok")
        self.reinstall()
        self.give_python()
        self.pc.in_distro("restore", "--yes", "--offline")
        self.exits(self.pc.shell("real/bin/python -c 'import tensorflow'"), 1, "built by me")
