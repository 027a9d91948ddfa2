"""`up` in a distro that nobody has opened yet: .wslconfig on Windows, then the stages inside."""

from sim.pc import COMPANION
from sim.software import Environment

from .machines import WholePC
from .scenarios import COMPANION_FOLDER, DISTRO, SHELL_FILE, WINDOWS, mirror
from .sweeper import Scenario, Sweep, require


class UpSweep(Sweep):
    def judge(self, result, kind):
        require(("Ready: the GPU works" in result.text) == (result.code == 0),
                "Its last word and its exit code disagree.", result)
        super().judge(result, kind)


def up(machine):
    machine.pc.wslconfig("# mine\n[wsl2]\nswap=2GB\n")
    machine.distro.awaits_first_run = True
    machine.pc.keep_to_loopback(mirror().url)
    environment = Environment(machine.distro, python="3.12")
    environment.torch("2.8.0", "12.8")
    environment.trains()
    machine.distro.remove(COMPANION)
    return ("up", "--yes")


def swept(name, victim, side, scope):
    return UpSweep, Scenario(name, WholePC, up, victim, side, scope, has_parts=True,
                             folders=(COMPANION_FOLDER,), in_place=(SHELL_FILE,))


SCENARIOS = [swept("up-wslconfig", "up", WINDOWS, ".wslconfig"),
             swept("up-in-distro", "from-windows", DISTRO, "/home/me/.config")]
