"""`disk compact`, from the stop of WSL on. It writes only its record, and has no undo."""

from .machines import WholePC
from .scenarios import WINDOWS
from .sweeper import Scenario, Sweep, require, require_same

DISK = b"vhdxfile" * 1024


class CompactionSweep(Sweep):
    def run(self, words, order=""):
        distro = self.machine.distro
        distro.disk.write_bytes(DISK)
        distro.running = True
        return super().run(words, order)

    def judge_clean_run(self, result):
        require(result.code == 0, "The command fails.", result)
        self.judge(result, None)

    def judge(self, result, kind):
        distro = self.machine.distro
        require_same(self.now, self.old, "After a compaction", result)
        require(distro.disk.read_bytes() in (DISK, DISK[:len(DISK) // 4]),
                "The disk is harmed.", result)
        if result.code == 0:
            require("6 KB came back" in result.text and distro.disk.stat().st_size < len(DISK)
                    and distro.running, "It claims success, but has not finished.", result)
        require("WSL was not stopped" not in result.text or distro.running,
                "It denies that it has stopped WSL.", result)

    def recover(self):
        result = self.run(self.words)
        require(result.code == 0, "The next run fails.", result)
        self.require_settled(self.old, "After the next run", result)


def compact(_machine):
    return ("disk", "compact", "--yes", "--restart")


SCENARIOS = [(CompactionSweep, Scenario("disk-compact", WholePC, compact, "compact-now", WINDOWS))]
