"""up: from a bare PC or a lost distro to a verified GPU."""

import contextlib
import os
import pty
import re
import select
import subprocess
import termios
import tty

from sim.driver_service import LINK, DriverService
from sim.fresh import LOG
from sim.mirror import Mirror
from sim.software import Environment

from .case import PCTest
from .changes import ChangeTest

TORCH = ("torch=2.8", "--user", "me")
SILENT_SECONDS = 20


class UpTest(PCTest):
    def setUp(self):
        super().setUp()
        self.pc.gpu("572.83", 12080)
        self.service, self.mirror = DriverService(), Mirror()
        self.addCleanup(self.service.close)
        self.addCleanup(self.mirror.close)
        self.pc.keep_to_loopback(self.mirror.url, self.service.url)

    def up(self, *args):
        return self.pc.on_windows("up", *args)

    def states(self, result):
        return " ".join(f"{stage['id']}:{stage['state']}" for stage in result.json["stages"])

    def calls_with(self, *words):
        return [call for call in self.pc.wsl_calls if set(words) & set(call)]

    def log(self):
        return self.pc.distro.path(LOG).read_text()

    def without_distro(self):
        self.pc.unregister(self.distro)

    def on_terminal(self, *args):
        """Says yes to each question, and returns the exit code and the screen's text."""
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        tty.setraw(theirs)
        termios.tcsetwinsize(theirs, (200, 120))
        process = self.pc.start_on_windows(*args, stdin=theirs, stdout=theirs, stderr=theirs)
        os.close(theirs)
        screen, answered = b"", 0
        with contextlib.suppress(OSError):  # how a terminal says that its program has ended
            while select.select([ours], [], [], SILENT_SECONDS)[0]:
                screen = re.sub(rb"\x1b\[[\d;?]*[A-Za-z]", b"", screen + os.read(ours, 4096))
                if screen.count(b"[y/N]") > answered:
                    answered += 1
                    os.write(ours, b"y\r")
        with contextlib.suppress(subprocess.TimeoutExpired):
            process.wait(SILENT_SECONDS)
        return process.returncode, screen.decode(errors="replace")


class BarePC(UpTest):
    IS_SLOW = True

    def test_through_one_restart_to_a_verified_gpu_and_undo_leaves_the_distro(self):
        self.pc.make_bare()
        self.pc.wslconfig("# mine\n[wsl2]\nswap=3GB\n")
        self.exits(self.up("--dry-run"), 0, "memory=", "--install --no-distribution", "restart",
                   "--install Ubuntu-24.04", "user zo_co,", "install torch", "wslcuda verify",
                   "-u root --exec apt-get install -y build-essential python3-dev python3-venv")
        self.exits(self.up(*TORCH), 2, "add --yes")
        self.assertEqual(self.pc.wsl_calls, [])
        self.wslconfig_is("# mine\n[wsl2]\nswap=3GB\n")

        result = self.exits(self.up(*TORCH, "--yes"), 3, "restart Windows", "up --user=me")
        self.assertNotIn("--shutdown", result.text)
        self.assertRegex(self.windows.wslconfig.read_text(), r"^# mine\n(?s:.*)swap=3GB")
        self.assertIn("memory=", self.windows.wslconfig.read_text())
        waiting = self.exits(self.up(*TORCH, "--yes", "--json"), 3)
        self.assertTrue(waiting.json["reboot_needed"] and not waiting.json["changed"])
        self.assertEqual(self.pc.wsl_calls, [["--install", "--no-distribution"]])

        self.pc.reboot()
        self.exits(self.up(*TORCH, "--yes"), 0, "verify.kernel", "verify.torch", "Ready",
                   "wsl -d Ubuntu-24.04 -u root --exec passwd me", "wsl -d Ubuntu-24.04 --cd ~",
                   "  source /home/me/venvs/torch/bin/activate")
        self.assertIn("useradd -m -u 1000 -s /bin/bash -G adm,sudo me\n", self.log())
        self.assertNotRegex(self.log(), r"(?m)^sudo|^passwd me")
        self.assertFalse(self.pc.distro.path("/etc/sudoers.d").exists())
        self.assertIn("/.local/share/wslcuda/", self.pc.shell("command -v wslcuda").out)

        journal = self.pc.on_windows("undo", "--list", "--json").json
        again = self.exits(self.up("--json"), 0, "nothing needs to change", "verify.torch")
        self.assertEqual((self.states(again), again.json["changed"]), ("verify:done", False))
        self.assertEqual(self.pc.on_windows("undo", "--list", "--json").json, journal)

        for _ in journal["changes"]:
            self.exits(self.pc.on_windows("undo", "--yes"), 0)
        self.wslconfig_is("# mine\n[wsl2]\nswap=3GB\n")
        self.assertFalse(self.pc.distro.path("/home/me/venvs").exists())
        self.assertEqual((self.pc.distros, self.pc.distro.default_uid), ([self.pc.distro], 1000))
        self.assertEqual(self.calls_with("--unregister", "--uninstall", "--shutdown",
                                         "--terminate"), [])

    def test_a_terminal_gets_one_question_and_passwd_itself(self):
        self.without_distro()
        code, screen = self.on_terminal("up", "torch=2.8", "--user", "admin")
        self.assertEqual((code, screen.count("[y/N]")), (0, 1), screen)
        self.assertIn("-N admin\n", self.log())
        self.assertEqual(self.log().count("passwd admin\n"), 1)

    def test_the_registry_tells_what_is_done_and_a_failure_costs_only_what_needs_it(self):
        self.pc.make_bare()
        self.pc.wsl_ignores = "--install"
        result = self.exits(self.up(*TORCH, "--yes", "--json"), 3, "still missing")
        self.assertIn("wslconfig:done wsl:failed restart:planned", self.states(result))
        self.windows.services = {"WSLService", "vmcompute", "HNS", "vfpext"}
        self.exits(self.up(*TORCH, "--yes"), 3, "has not registered Ubuntu-24.04", "--from-file")
        self.pc.wsl_ignores = "--set-default-user"
        self.exits(self.up(*TORCH, "--yes"), 3, "still opens as root")

        self.pc.wsl_ignores = None
        self.pc.distro.write("/tmp/ctrl-c", "")
        self.assertEqual(self.states(self.exits(self.up(*TORCH, "--yes", "--json"), 3)),
                         "user:done tools:failed setup:planned install:planned verify:planned")
        self.pc.distro.path("/tmp/ctrl-c").rename(self.pc.distro.path("/tmp/apt-is-down"))
        self.pc.distro.path("/usr/lib/python3.12/ensurepip").mkdir()
        result = self.exits(self.up(*TORCH, "--yes", "--json"), 3)
        self.assertEqual(self.states(result),
                         "tools:failed setup:done install:done verify:done")
        self.assertEqual(self.log().count("useradd"), 1)
        self.assertEqual(len(self.pc.distros), 1)

        self.pc.distro.remove("/tmp/apt-is-down")
        self.pc.distro.write("/home/me/venvs/torch/lib/python3.12/site-packages/triton/__init__.py",
                             "")
        self.pc.distro.write("/home/me/venvs/torch/lib/python3.12/site-packages/"
                             "triton-3.4.0.dist-info/METADATA", "Name: triton\n")
        result = self.exits(self.up(*TORCH, "--yes", "--json"), 0)
        self.assertEqual(self.states(result), "tools:done verify:done")


class Stops(UpTest):
    def test_an_old_windows_or_driver_stops_it_and_only_the_driver_is_looked_up(self):
        self.pc.make_bare()
        self.windows.build = 19041
        self.assertEqual(self.exits(self.up("--yes", "--json"), 1, "too old").json["stopped_by"],
                         "host.windows")
        self.windows.build = 22631
        self.pc.gpu("472.12", 11040)
        self.exits(self.up("--dry-run"), 1, "too old", "wslcuda driver")
        self.assertEqual(self.service.requests, [])
        self.exits(self.up("--yes"), 1, "too old", LINK)
        self.pc.gpu("572.83", 12080)
        self.exits(self.up("cuda=13.0", "--yes"), 1, LINK)
        self.assertEqual((self.pc.wsl_calls, self.windows.wslconfig.exists()), ([], False))

    def test_bad_words_are_refused_before_any_stage(self):
        self.pc.make_bare()
        for words, part in [(("troch",), "Did you mean torch"), (("--user", "Al Ice"), "al_ice"),
                            (("--release", "a b"), "cannot name"), (("-d", "a&b"), "cannot name"),
                            (("-r", "gone.txt"), "no such file"), (("--offline",), "a network")]:
            self.exits(self.up(*words, "--yes"), 2, part)
        self.assertEqual((self.pc.wsl_calls, self.windows.wslconfig.exists()), ([], False))
        (self.windows.profile / "requirements.txt").write_text("torch\n")
        self.exits(self.up("-r", "requirements.txt", "--release", "22.04", "--dry-run"), 0,
                   "--install Ubuntu-22.04", "install --requirement=requirements.txt")

    def test_a_distro_whose_platform_was_turned_off_gets_only_that(self):
        self.windows.services = {"WSLService"}
        self.distro.running, self.distro.start_error = False, "Wsl/Service/E_FAIL"
        result = self.exits(self.up("--yes", "--json"), 3, "restart Windows")
        self.assertEqual(self.states(result), "wsl:done restart:waiting")

    def test_an_old_wsl_is_updated_only_where_that_stops_no_distro(self):
        self.windows.services = self.windows.services - {"WSLService"} | {"LxssManager"}
        self.assertNotIn("--update", self.exits(self.up("-d", "Second", "--dry-run"), 0).text)
        self.without_distro()
        self.exits(self.up("--dry-run"), 0, "wsl --update")

    def test_a_registered_distro_or_a_found_disk_is_never_installed_again(self):
        self.distro.toolkit("12.6")
        self.status()
        self.distro.start_error = "Wsl/Service/E_FAIL"
        self.exits(self.up("--yes"), 1, "does not start")
        self.pc.distros.clear()
        self.exits(self.up("--yes"), 3, r"C:\pc\Ubuntu\ext4.vhdx", "wsl --import Ubuntu")
        self.exits(self.up("-d", "Second", "--dry-run"), 0, "--name Second", "Restore CUDA 12.6")
        self.pc.wslconfig("[wsl2]\nswapFile=C:\\\\pc\\\\Ubuntu\\\\ext4.vhdx\n")
        self.assertEqual(self.up("-d", "Second", "--yes", "--json").json["stopped_by"],
                         "host.wslconfig")
        self.assertEqual(self.calls_with("--install"), [])


class AfterALoss(UpTest):
    IS_SLOW = True

    def test_the_release_name_user_and_settings_come_back_with_no_sudo(self):
        self.without_distro()
        self.exits(self.up("torch=2.8", "--release", "22.04", "-d", "Work", "--user", "ann",
                           "--yes"), 0)
        self.pc.distro.append("/etc/wsl.conf", "[network]\nhostname=gpu\n")
        self.status()
        self.pc.unregister(self.pc.distro)
        report = self.status()
        for check_id in ("host.wsl", "recovery.profile"):
            self.finds(report, check_id, "warn", "Ubuntu 22.04.5", "wslcuda up")
        self.finds(report, "host.wsl", "warn", "wsl --install -d Ubuntu-22.04 --name Work")

        self.exits(self.up("--dry-run"), 0, "python3-venv", "Restore ~/venvs/torch")
        self.exits(self.up("--yes"), 0, "verify.torch", "source /home/ann/venvs/torch/bin/activate")
        self.assertEqual(self.calls_with("--install")[1], [
            "--install", "Ubuntu-22.04", "--version", "2", "--no-launch", "--name", "Work"])
        self.assertIn("hostname=gpu", self.pc.distro.path("/etc/wsl.conf").read_text())
        self.assertNotRegex(self.log(), r"(?m)^sudo")
        self.assertEqual(self.states(self.exits(self.up("--json"), 0)), "verify:done")


class InsideADistro(UpTest, ChangeTest):
    def test_it_does_what_is_left_and_nothing_on_a_ready_pc(self):
        self.windows.wslconfig.unlink()
        environment = Environment(self.distro, python="3.12", active=False)
        environment.torch("2.8.0", "12.8")
        environment.trains()
        self.pc.in_distro("status", "--env", environment.root)
        before = self.snapshot()
        self.exits(self.pc.in_distro("up"), 0, "nothing needs to change", "verify.torch",
                   "source /home/me/ml/bin/activate")
        self.exits(self.up(), 0, "nothing needs to change")
        self.assertEqual((self.snapshot(), self.windows.wslconfig.exists()), (before, False))
        self.exits(self.pc.in_distro("up", "--release", "22.04"), 2, "from Windows")
        self.exits(self.up("--user", "other"), 2, "has the user me")
        result = self.exits(self.pc.in_distro("up", "cuda=12.6", "--dry-run", "--json"), 0,
                            "sudo apt-get --yes install build-essential")
        self.assertEqual(self.states(result), "tools:planned install:planned verify:planned")
        self.distro.append("/home/me/.bashrc", f". {environment.root}/bin/activate\n")
        self.exits(self.up("jax", "--dry-run"), 0, "the active environment, /home/me/ml")
