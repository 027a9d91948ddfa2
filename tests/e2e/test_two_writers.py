"""Writers that meet, on one side or from opposite sides, lose no update."""

import os
import signal
import subprocess
import tempfile
import threading
import time

from sim.mirror import Handler, Mirror, toolkit_parts

from .changes import BASHRC, MirrorTest

KEYS = ("dhcp", "ipv6", "firewall", "telemetry", "dnsProxy", "autoProxy")
PATIENCE_SECONDS = 100


class WritersTest(MirrorTest):
    def begin(self, start, *words, **options):
        output = tempfile.TemporaryFile()
        self.addCleanup(output.close)
        process = start(*words, stdin=subprocess.DEVNULL, stdout=output, stderr=output, **options)
        process.said = lambda: os.pread(output.fileno(), 1 << 20, 0).decode()
        return process

    def all_succeed(self, *processes):
        for process in processes:
            self.assertEqual(process.wait(PATIENCE_SECONDS), 0, process.said())

    def wait_until(self, condition):
        deadline = time.monotonic() + PATIENCE_SECONDS
        while not condition():
            self.assertLess(time.monotonic(), deadline)
            time.sleep(0.01)


class OneFile(WritersTest):
    """With --file each side writes for itself, and no lock reaches the other."""

    def setUp(self):
        super().setUp()
        self.file = self.windows.c / "pc/other.conf"
        self.file.write_text("[wsl2]\n")
        self.claim = self.file.with_name("other.conf.wslcuda-claim")
        self.sides = [(self.pc.start_on_windows, r"C:\pc\other.conf", {}),
                      (self.pc.start_in_distro, "/mnt/c/pc/other.conf", {"sudo": True})]

    def set(self, side, key):
        start, path, options = side
        return self.begin(start, "config", "set", f"{key}=true", "--file", path, **options)

    def test_each_side_waits_for_the_others_write_and_builds_on_it(self):
        for side in self.sides:
            self.file.write_text("[wsl2]\n")
            self.claim.touch()
            waiting = self.set(side, "dhcp")
            self.wait_until(lambda: "+ dhcp=true" in waiting.said())
            for _ in range(10):
                self.claim.touch()
                self.assertEqual(self.file.read_text(), "[wsl2]\n")
                time.sleep(0.05)
            self.file.write_text("[wsl2]\nipv6=true\n")
            self.claim.unlink()
            self.all_succeed(waiting)
            self.assertEqual(self.file.read_text(), "[wsl2]\nipv6=true\ndhcp=true\n")

    def test_many_at_once(self):
        self.all_succeed(*[self.set(side, key) for side, key in zip(self.sides * 3, KEYS)])
        self.assertEqual(sorted(self.file.read_text().split()[1:]),
                         sorted(f"{key}=true" for key in KEYS))
        self.assertEqual(list(self.file.parent.glob("other.conf?*")), [])


class Commands(WritersTest):
    def start_install(self, start, *words, **options):
        return self.begin(start, "install", *words, "-y", "--mirror", self.mirror.url, **options)

    def test_two_installs_from_opposite_sides_and_their_undos(self):
        self.mirror.publish("cuda", "11.8.0", toolkit_parts("11.8"))
        before = self.snapshot()
        self.all_succeed(self.start_install(self.pc.start_on_windows, "cuda=12.6"),
                         self.start_install(self.pc.start_in_distro, "cuda=11.8"))
        self.assertEqual(self.in_new_terminal("cat .local/cuda-*/bin/nvcc").split()[3::4],
                         ["11.8", "12.6"])
        self.assertEqual(self.text_of(BASHRC).count("# wslcuda"), 1)
        self.undo()
        self.undo()
        self.assertEqual(self.snapshot(), before)

    def test_each_side_passes_a_change_to_the_other(self):
        """Each holds its own journal, and needs the other's."""
        self.distro.toolkit("12.6", on_path=False)
        self.distro.start_delay = 1
        fix = self.begin(self.pc.start_on_windows, "fix", "--yes")
        self.wait_until(lambda: any(self.windows.home.glob("journal/*.json")))
        self.all_succeed(self.begin(self.pc.start_in_distro, "config", "set", "swap=1GB"), fix)
        self.assertIn("swap=1GB", self.windows.wslconfig.read_text())
        self.assertIn("# wslcuda", self.text_of(BASHRC))

    def test_two_accounts_download_one_archive_into_the_shared_cache(self):
        halfway, met = threading.Event(), threading.Event()

        class Meeting(Handler):
            def send_body(self, body):
                if "cublas" in self.path and not halfway.is_set():
                    super().send_body(body[:1000])
                    body = body[1000:]
                    halfway.set()
                    met.wait(PATIENCE_SECONDS)
                elif "cublas" in self.path:
                    met.set()
                super().send_body(body)

        self.mirror = Mirror(Meeting)
        self.addCleanup(self.mirror.close)
        self.mirror.publish("cuda", "12.6.3", toolkit_parts("12.6"))
        self.distro.write("/home/me/other/.bashrc", "")
        first = self.start_install(self.pc.start_in_distro, "cuda=12.6")
        self.wait_until(halfway.is_set)
        second = self.start_install(self.pc.start_in_distro, "cuda=12.6",
                                    env={"HOME": "/home/me/other"})
        self.all_succeed(first, second)
        self.assertEqual(len(self.mirror.starts_of("cublas")), 2)


class HalfBuiltEnvironment(WritersTest):
    """The other writer is the user."""

    ROOT = "/home/me/venvs/torch"

    def interrupt_the_build(self, signal_number):
        self.distro.write("/usr/bin/uv", f"#!/bin/sh\nmkdir -p {self.ROOT}/bin; sleep 100\n", 0o755)
        build = self.begin(self.pc.start_in_distro, "install", "torch=2.8", "--yes")
        self.wait_until(self.distro.path(f"{self.ROOT}/bin").exists)
        os.killpg(build.pid, signal_number)
        self.assertEqual(build.wait(PATIENCE_SECONDS), -signal_number, build.said())

    def test_ctrl_c_leaves_none(self):
        self.interrupt_the_build(signal.SIGINT)
        self.assertFalse(self.distro.path("/home/me/venvs").exists())

    def test_a_background_job_does_not_take_ctrl_c_for_its_own(self):
        self.distro.write("/usr/bin/uv", f"#!/bin/sh\nmkdir -p {self.ROOT}/bin\n"
                          "until [ -e /home/me/go ]; do sleep 0.1; done; exit 7\n", 0o755)
        self.addCleanup(signal.signal, signal.SIGINT, signal.signal(signal.SIGINT, signal.SIG_IGN))
        build = self.begin(self.pc.start_in_distro, "install", "torch=2.8", "--yes")
        self.wait_until(self.distro.path(f"{self.ROOT}/bin").exists)
        os.killpg(build.pid, signal.SIGINT)
        self.distro.write("/home/me/go", "")
        self.assertGreater(build.wait(PATIENCE_SECONDS), 0, build.said())
        self.assertIn("No environment was made", build.said())
        self.assertNotIn("Interrupted", build.said())

    def test_one_that_a_kill_leaves_is_named_and_not_touched(self):
        self.interrupt_the_build(signal.SIGKILL)
        self.distro.write(f"{self.ROOT}/bin/python", "finished by hand")
        self.exits(self.install("cuda=12.6"), 0, f"{self.ROOT} was not finished")
        self.assertEqual(self.text_of(f"{self.ROOT}/bin/python"), "finished by hand")
