import contextlib
import os
import pty
import subprocess
import termios
import unittest

from sim.pc import PC


class PCTest(unittest.TestCase):
    """Each test gets a healthy PC of its own."""

    def setUp(self):
        self.pc = PC()
        self.addCleanup(lambda: self.pc.close())
        self.windows, self.distro = self.pc.windows, self.pc.distro

    def status(self, *args, **options):
        return self.pc.on_windows("status", "--json", *args, **options).json

    def distro_status(self, *args, **options):
        return self.pc.in_distro("status", "--json", *args, **options).json

    def finds(self, report, check_id, status, *parts, distro=None):
        check = next(check for check in report["checks"]
                     if check["id"] == check_id and distro in (None, check["distro"]))
        text = "\n".join((check["summary"], check["detail"], check["fix"]))
        self.assertEqual(check["status"], status, text)
        if status in ("warn", "fail"):
            self.assertTrue(check["fix"], f"{check_id} names no fix")
        for part in parts:
            self.assertIn(part, text)
        return check

    def alarms(self, report, statuses=("warn", "fail")):
        """host.disk is left out, because it measures the real disk."""
        return [check["id"] for check in report["checks"]
                if check["status"] in statuses and check["id"] != "host.disk"]

    def failures(self, report):
        return self.alarms(report, ("fail",))

    def exits(self, result, code, *parts):
        self.assertEqual(result.code, code, result.text)
        for part in parts:
            self.assertIn(part, result.text)
        return result

    def follow_advice(self, check):
        """Pastes a finding's commands into a new terminal, and says yes where wslcuda asks."""
        self.pc.install_companion()
        for step in check["commands"]:
            consent = " --yes" if step["command"].startswith("wslcuda") else ""
            self.exits(self.pc.shell(step["command"] + consent), 0)

    def wslconfig_is(self, content):
        expected = content.encode() if isinstance(content, str) else content
        self.assertEqual(self.windows.wslconfig.read_bytes(), expected)

    @contextlib.contextmanager
    def held_open(self, windows_path, *how):
        holder = self.windows.start([self.pc.workshop.windows_double("hold.exe"), windows_path,
                                     *how], stdin=subprocess.PIPE, stdout=subprocess.PIPE)
        self.assertTrue(holder.stdout.readline())
        try:
            yield
        finally:
            holder.communicate()

    def in_terminal(self, *args, typed="", env=None, width=0):
        """Runs the companion on a terminal, and returns its exit code and the screen's text."""
        ours, theirs = pty.openpty()
        termios.tcsetwinsize(theirs, (24, width))
        process = self.pc.start_in_distro(*args, env=env, stdin=theirs, stdout=theirs,
                                          stderr=theirs)
        os.close(theirs)
        screen = b""
        with contextlib.suppress(OSError):  # how a terminal says that its program has ended
            while data := os.read(ours, 4096):
                screen += data
                if screen.endswith(b"[y/N] "):
                    os.write(ours, (typed() if callable(typed) else typed).encode())
        os.close(ours)
        return process.wait(), screen.decode()
