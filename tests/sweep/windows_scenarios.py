"""A toolkit for Windows itself."""

import functools

from sim.mirror import Mirror, windows_cudnn_files, windows_toolkit_parts
from sim.variables import EXPANDED, Variables

from .machines import WholePC
from .scenarios import WINDOWS, earlier, undone
from .sweeper import Scenario, Sweep

PREFIX = "profile/cuda"
VARIABLE = "variables/"


class PCWithVariables(WholePC):
    """The user's variables count as files."""

    def __init__(self):
        super().__init__()
        self.variables, self.shelved_variables = Variables(self.windows), {}
        self.variables.set(Path=(EXPANDED, r"%USERPROFILE%\tools"))

    def files(self):
        return super().files() | {VARIABLE + name: value
                                  for name, value in self.variables.read().items()}

    def save(self, label):
        super().save(label)
        self.shelved_variables[label] = self.variables.read()

    def load(self, label, changed):
        super().load(label, changed)
        if any(name.startswith(VARIABLE) for name in changed):
            self.variables.write(self.shelved_variables[label])

    def close(self):
        self.variables.restore()
        super().close()


@functools.cache
def mirror():
    """It serves until the process ends."""
    server = Mirror()
    server.publish("cuda", "12.6.3", windows_toolkit_parts("12.6"), system="windows")
    for version in ("9.4.0", "9.5.1"):
        server.publish("cudnn", version, {"cudnn": windows_cudnn_files(version, version)},
                       "cuda12", "windows")
    return server


def install(*words):
    return ("install", *words, "--os", "windows", "--prefix", "cuda", "--yes", "--mirror",
            mirror().url)


def earlier_on_windows(machine, words):
    earlier(machine, words)
    for entry in (machine.windows.home / "journal").glob("*.json"):
        entry.unlink()


def install_fresh(_):
    return install("cuda=12.6", "--minimal")


def replace_cudnn(machine):
    earlier_on_windows(machine, install("cuda=12.6", "cudnn=9.4.0", "--minimal"))
    return install("cudnn=9.5.1")


def uninstall(machine):
    earlier_on_windows(machine, install_fresh(machine))
    return ("uninstall", "cuda=cuda", "--os", "windows", "--yes")


def sweep(name, prepare, victim, **details):
    return Sweep, Scenario(name, PCWithVariables, prepare, victim, WINDOWS, **details)


# Windows cannot exchange two folders, so one that is replaced is away for a moment.
SCENARIOS = [
    sweep("exe-install", install_fresh, "install", folders=(PREFIX,)),
    sweep("exe-install-unpacking", install_fresh, "unpack-zip", folders=(PREFIX,)),
    sweep("exe-install-over-earlier", replace_cudnn, "install", in_place=(PREFIX,)),
    sweep("exe-undo-install", undone(install_fresh), "undo", folders=(PREFIX,)),
    sweep("exe-uninstall", uninstall, "uninstall", folders=(PREFIX,))]
