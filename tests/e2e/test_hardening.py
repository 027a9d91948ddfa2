"""What wslcuda must not start or load."""

import shutil

from sim.distro import SYSTEM_PATH
from sim.pc import COMPANION, Result
from sim.software import library

from .changes import BASHRC, ChangeTest

TELL = '#!/bin/sh\necho "${0##*/} $(id -u)" >> /tmp/ran\n'


class AsRoot(ChangeTest):
    def with_users_settings(self, *args, **env):
        """As under sudo -E, or sudo env PATH=$PATH."""
        self.exits(self.pc.in_distro("--version"), 0)
        env |= {"SUDO_USER": "me", "HOME": "/home/me", "PATH": f"/home/me/bin:{SYSTEM_PATH}"}
        return Result(lambda **streams: self.distro.start([COMPANION, *args], root=True, env=env,
                                                          **streams))

    def ran_as_root(self):
        return [line for line in self.text_of("/tmp/ran").splitlines() if line.endswith(" 0")]

    def test_no_program_of_the_users_runs_as_root(self):
        self.distro.toolkit("12.6")
        self.distro.write("/tmp/ran", "", 0o666)
        for name in ("nvidia-smi", "wslcuda.exe", "cmd.exe", "wslpath", "gcc", "sh", "tar"):
            self.distro.write(f"/home/me/bin/{name}", TELL, 0o755)
        self.distro.append(BASHRC, "export PATH=~/bin:$PATH; . ~/bin/sh\n")
        (self.windows.program / "wslcuda.exe").write_text(TELL)
        for kernel in ("6.6.87.2-microsoft-standard-WSL2", "6.8.0-generic"):
            self.distro.write("/proc/sys/kernel/osrelease", kernel)
            for words in (["status"], ["verify"], ["config", "set", "memory=4GB"]):
                self.with_users_settings(*words, BASH_ENV="/home/me/bin/sh",
                                         SHELL="/home/me/bin/sh")
            self.distro.remove("/run/WSL")
        self.assertIn("gcc 1000", self.text_of("/tmp/ran"))
        self.assertEqual(self.ran_as_root(), [])

    def test_the_users_library_path_does_not_choose_roots_driver(self):
        self.distro.write("/proc/sys/kernel/osrelease", "6.8.0-generic")
        self.distro.remove("/run/WSL")
        self.distro.write("/home/me/lib/libcuda.so.1", library(
            "libcuda.so.1", code="int cuInit(unsigned flags) { return 34; }"))
        settings = {"LD_LIBRARY_PATH": "/home/me/lib", "XDG_STATE_HOME": "/home/me/state"}
        self.finds(self.distro_status(env=settings), "gpu.cuda", "fail")
        self.distro.remove("/home/me/state")
        self.finds(self.with_users_settings("--json", **settings).json, "gpu.cuda", "ok")
        self.assertFalse(self.distro.path("/home/me/state").exists())


class OnWindows(ChangeTest):
    def test_nothing_beside_the_program_or_in_the_current_folder_is_taken(self):
        for folder in (self.windows.program, self.windows.profile):
            for name in ("wsl.exe", "nvml.dll", "setupapi.dll", "cfgmgr32.dll", "bcrypt.dll"):
                shutil.copy(self.pc.workshop.windows_double("hold.exe"), folder / name)
        report = self.status()
        self.assertEqual(report["handshake"], "live")
        self.finds(report, "host.driver", "ok", "581.57", "13.0")
