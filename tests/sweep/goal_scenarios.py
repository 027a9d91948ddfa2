"""The sweeps of a change that is taken back, and of one under sudo."""

import subprocess

from .machines import LoneDistro
from .sweeper import Scenario, Sweep, differences, require


class TakeBackSweep(Sweep):
    """A clean run edits files, sees that this does not help, and leaves them as they were."""

    def judge_clean_run(self, result):
        require(result.code == 1 and "taken back" in result.text and self.old == self.new,
                "The command takes nothing back.", result)

    def judge(self, result, kind):
        require("Done" not in result.text, "It claims success.", result)
        if "So the change was taken back" in result.text or result.code == 0:
            changed = [name for name in differences(self.now, self.old) if name in self.old]
            require(not changed, f"It claims to leave no change, but: {changed}", result)

    def finish(self):
        result = self.run(self.words)
        require(result.code == 1, "The next run does not miss its goal.", result)


class SudoDistro(LoneDistro):
    """Every command runs under sudo."""

    def __init__(self):
        super().__init__()
        self.distro.path("/root").mkdir(exist_ok=True)
        # Under this name root's notes count as wslcuda's own files.
        self.tops["/home/me/.local/state-of-root"] = self.distro.path("/root")

    def start(self, words, **streams):
        return subprocess.Popen(["/usr/sbin/chroot", self.distro.root, self.PROGRAM, *words],
                                env=self.distro.env | {"SUDO_USER": "me"}, start_new_session=True,
                                **streams)


def fix_in_vain(machine):
    machine.distro.toolkit("12.6", on_path=False)
    machine.distro.write("/etc/profile", "PATH=/usr/bin:/bin\nreadonly PATH\n")
    return ("fix", "toolkit.path", "--yes")


def set_in_wsl_conf(_):
    return ("config", "set", "--file", "/etc/wsl.conf", "network.hostname=gpu")


SCENARIOS = [(TakeBackSweep, Scenario("fix-taken-back", LoneDistro, fix_in_vain, "fix")),
             (Sweep, Scenario("config-set-with-sudo", SudoDistro, set_in_wsl_conf, "config"))]
