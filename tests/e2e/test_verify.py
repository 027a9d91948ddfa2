"""verify and plan. The stand-in driver interprets the kernel's PTX."""

import shutil
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from sim.pc import COMPANION, RTX_4070
from sim.software import Environment, full_toolkit

from .case import PCTest

PROGRAMS = Path(__file__).resolve().parents[2] / "shared/verify/programs"
DONE = "wslcuda:device RTX 4070\nwslcuda:results 1\nwslcuda:wrong 0\nwslcuda:stage done"


class VerifyTest(PCTest):
    def verify(self, *args, **options):
        return self.pc.in_distro("verify", "--json", *args, **options).json


class Kernel(VerifyTest):
    def test_it_needs_no_toolkit_and_works_from_either_side(self):
        for run in (self.pc.in_distro, self.pc.on_windows):
            self.exits(run("verify"), 0, "Verified", "RTX 4070 priced 10000 options")
        self.exits(self.pc.in_distro("verify", sudo=True), 0, "Verified")
        self.assertEqual(list(self.distro.path("/tmp").iterdir()), [])

    def test_a_wrong_kernel_is_caught(self):
        right = (self.pc.workshop.build / "bin/wslcuda").read_bytes()
        for old, new, complaint in [
                (b"0.6931471806", b"0.5931471806", "wrong results"),
                (b"1.781477937", b"1.780477937", "wrong results"),
                (b"add.f32 price", b"sub.f32 price", "wrong results"),
                (b"tail, rest, is_negative", b"rest, tail, is_negative", "wrong results"),
                (b"@is_spare ret;", b"//is_spare ret", "error 700"),
                (b"index, 12;", b"index, 16;", "error 700"),
                (b"d2, d1, spread", b"d2, d1, sprite", "error 218")]:
            with self.subTest(old):
                self.assertEqual(right.count(old), 1)
                self.distro.write(COMPANION, right.replace(old, new), 0o755)
                self.finds(self.verify(), "verify.kernel", "fail", complaint)

    def test_each_gpu_is_tried(self):
        self.pc.gpu(cards=(RTX_4070, ("6.1", 0, "GTX 1080")), fault="last-gpu-miscomputes")
        self.finds(self.verify(), "verify.kernel", "fail", "GTX 1080 gave 1 wrong",
                   "RTX 4070 priced")

    def test_driver_faults_and_the_deadline(self):
        self.pc.on_windows("config", "set", "wslcuda.verifyTimeout=2")
        for fault, parts in [("no-jit", ["while compiling", "error 221"]),
                             ("kernel-hangs", ["in 2 s", "while running", "verifyTimeout=8"]),
                             ("crash", ["crashed while starting", "gpu.cuda finds"])]:
            with self.subTest(fault):
                self.pc.gpu(fault=fault, sides=("linux",))
                self.finds(self.verify(), "verify.kernel", "fail", *parts)

    def test_it_runs_in_the_users_settings_also_from_windows(self):
        stubs = full_toolkit(self.distro, "12.6") + "/lib64/stubs"
        self.distro.link(f"{stubs}/libcuda.so.1", "libcuda.so")
        self.distro.append("/home/me/.bashrc", f"export LD_LIBRARY_PATH={stubs}\n")
        report = self.exits(self.pc.on_windows("verify", "--json"), 1).json
        self.finds(report, "verify.kernel", "fail", "stub", "line 3 of /home/me/.bashrc")
        self.assertEqual(self.failures(report), ["verify.kernel"])

    def test_windows_starts_no_distro_that_is_at_risk(self):
        self.pc.wslconfig("[wsl2]\nswapFile=C:/pc/Ubuntu/ext4\n")
        self.exits(self.pc.on_windows("verify"), 3, "could format a disk")
        self.exits(self.pc.on_windows("verify", "-d", "Arch"), 2, "no distro named Arch")
        self.assertEqual(self.pc.wsl_calls, [])


class Programs(VerifyTest):
    def test_nvcc_compiles_for_this_gpu_and_the_program_runs(self):
        nvcc = self.distro.toolkit("11.2") + "/bin/nvcc"
        self.distro.write("/opt/program", f"#!/bin/sh\necho '{DONE}'\n", 0o755)
        self.distro.write(nvcc, '#!/bin/sh\necho "$4" > /tmp/target; cp /opt/program "$3"\n', 0o755)
        self.finds(self.verify(), "verify.nvcc", "ok", "CUDA 11.2", "ran on RTX 4070")
        self.assertIn("code=[sm_80,", self.distro.path("/tmp/target").read_text())
        self.distro.gcc(13)
        self.distro.write(nvcc, "#!/bin/sh\necho 'unsupported GNU version!' >&2; exit 1\n", 0o755)
        self.finds(self.verify(), "verify.nvcc", "fail", "while compiling", "refuses this gcc",
                   "-ccbin /usr/bin/g++-10")

    def test_errors_get_a_cause_and_noise_is_called_harmless(self):
        environment = Environment(self.distro)
        environment.torch("2.8.0", "12.8")
        noise = "echo 'E0000 Unable to register cuDNN factory: error' >&2"
        for script, status, *parts in [
                (f"{noise}; echo '{DONE}'", "ok", "trained one step on RTX 4070", "harmless"),
                (f"echo '{DONE}'; kill -SEGV $$", "ok"),
                (f"echo 'wslcuda:pinned_error out of memory\n{DONE}'", "warn", "pin_memory=False"),
                ("echo 'RuntimeError: no kernel image is available' >&2", "fail", "no kernels"),
                (f"echo 'KeyError: odd' >&2; {noise}; exit 1", "fail", "starting: KeyError: odd"),
                ("echo wslcuda:stage import; kill -ILL $$", "fail", "imported", "AVX"),
                (f"echo '{DONE}\nwslcuda:wrong 1'", "fail", "did not lower the loss"),
                ("exit 0", "fail", "it said nothing")]:
            with self.subTest(script):
                environment.acts(script)
                self.finds(self.verify(), "verify.torch", status, *parts)

    def test_another_environment_is_really_activated(self):
        environment = Environment(self.distro, "/home/me/my env", active=False)
        environment.torch("2.8.0", "12.8")
        self.distro.append(f"{environment.root}/bin/activate", "export MARK=$(echo set)\n")
        environment.acts(f'[ "$MARK $2" = "set torch" ] && [ "$PWD" != "$HOME" ] && echo "{DONE}"')
        report = self.pc.on_windows("verify", "--json", "--env", "~/my env").json
        self.finds(report, "verify.torch", "ok")


class RealTools(unittest.TestCase):
    @unittest.skipUnless(shutil.which("ptxas"), "there is no ptxas on PATH")
    def test_a_real_ptxas_assembles_the_kernel(self):
        with tempfile.TemporaryDirectory() as folder:
            subprocess.run(["ptxas", "-arch=sm_75", "--warning-as-error", "-o", f"{folder}/out",
                            PROGRAMS / "black_scholes.ptx"], check=True)
            self.assertIn(b"black_scholes", Path(folder, "out").read_bytes())

    def test_the_training_script_tells_where_it_failed(self):
        with tempfile.TemporaryDirectory() as folder:
            Path(folder, "jax.py").write_text("def devices(kind): raise RuntimeError('no ' + kind)")
            result = subprocess.run([sys.executable, PROGRAMS / "train.py", "jax"], text=True,
                                    env={"PYTHONPATH": folder}, capture_output=True)
        self.assertEqual(result.stdout.split()[-2:], ["wslcuda:stage", "start"])
        self.assertIn("RuntimeError: no gpu", result.stderr)


class Plan(PCTest):
    def test_it_obeys_the_settings_before_any_status(self):
        index = "http://127.0.0.1:9/own"
        self.exits(self.pc.on_windows("config", "set", f"wslcuda.torchIndex={index}"), 0)
        for system in ("windows", "linux"):
            self.exits(self.pc.in_distro("plan", "torch", "--os", system), 0, index)

    def test_it_plans_for_the_measured_machine_on_either_side(self):
        self.pc.gpu(driver="560.94", cuda=12060, cards=(("6.1", 0, "GTX 1080"),))
        for run in (self.pc.on_windows, self.pc.in_distro):
            result = self.exits(run("plan", "torch", "--json"), 0).json
            self.assertEqual(result["plan"], {"torch": "2.14", "cuda": "12.6", "cudnn": "9.10.2",
                                              "torchvision": "0.29", "python": "3.13",
                                              "source_build": False})
            self.assertEqual(result["given"]["capabilities"], ["6.1"])
        self.assertFalse([call for call in self.pc.wsl_calls if "--exec" in call])

    def test_an_environment_fixes_the_python(self):
        Environment(self.distro, python="3.12", active=False)
        result = self.exits(self.pc.in_distro("plan", "tf=2.10", "--env", "ml", "--json"), 1).json
        self.assertIsNone(result["plan"])
        self.assertIn("not 3.12: use Python 3.10", result["reason"])

    def test_bad_input_names_the_cause(self):
        for words, cause in [("troch", "Did you mean torch"), ("torch 2.8", "stands alone"),
                             ("torch>=2", "one version"), ("torch=new", "numbers with dots"),
                             ("torch=2.8 torch=2.9", "two versions"), ("python=3.9", "as well"),
                             ("torch --driver 12.6", "not CUDA's"), ("torch --os mac", "linux"),
                             ("torch --capability 4070", "8.6"), ("torch --python 3", "3.11")]:
            with self.subTest(words):
                self.exits(self.pc.in_distro("plan", *words.split()), 2, cause)
