"""The commands that replace or delete wslcuda's own files where a user's lie beside them."""

from sim.mirror import pack

from .machines import LoneDistro
from .scenarios import WINDOWS, earlier, install, on_pc
from .sweeper import Scenario, Sweep, require

CACHES = ("/home/me/dl", "/home/me/big")


class CacheDistro(LoneDistro):
    def files(self):
        """A mark holds a time, or nothing yet."""
        return {name: (value[0] and b"*", *value[1:]) if name.endswith(".mark") else value
                for name, value in super().files().items()}


class OneWaySweep(Sweep):
    """For a command that undo does not take back."""

    def recover(self):
        self.finish()


class BackupSweep(Sweep):
    """The old backup is never lost, whatever name it has by then."""

    FILE = "profile/Ubuntu.tar"

    def judge(self, result, kind):
        backups = [value for name, value in self.now.items() if name.endswith(".tar")]
        require(self.old[self.FILE] in backups, "The old backup is gone.", result)
        require(result.code != 0 or self.now.get(self.FILE) == self.new[self.FILE],
                "It claims success, but there is no new backup.", result)

    def recover(self):
        result = self.run(self.words)
        require(result.code == 0, "The next run fails.", result)
        self.judge(result, "")


def clean_cache(machine):
    machine.distro.write(f"{CACHES[0]}/cuda/mine-archive.tar.xz", "mine")
    earlier(machine, ("config", "set", f"wslcuda.cache={CACHES[0]}"))
    earlier(machine, install("cuda=12.6", "--minimal"))
    return ("cache", "clean", "--yes")


def move_cache(machine):
    clean_cache(machine)
    return ("cache", "move", CACHES[1], "--yes")


def back_up_over_another(machine):
    old, machine.distro.image = (pack(".", {"etc/passwd": text}, "") for text in ("old", "new"))
    (machine.windows.profile / "Ubuntu.tar").write_bytes(old)
    return ("backup", "Ubuntu.tar", "--yes")


def moving(name, victim):
    return Sweep, Scenario(name, CacheDistro, move_cache, victim, in_place=CACHES, has_parts=True)


SCENARIOS = [
    (OneWaySweep, Scenario("cache-clean", CacheDistro, clean_cache, "cache", scope=CACHES[0])),
    moving("cache-move", "cache"),
    moving("cache-move-copying", "copy-downloads"),
    moving("cache-move-dropping", "drop-copied-downloads"),
    on_pc("exe-backup", back_up_over_another, "backup", WINDOWS, BackupSweep, scope="Ubuntu")]
