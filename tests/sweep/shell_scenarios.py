"""The sweeps of edits that rest on what a real shell has told."""

from sim.software import full_toolkit

from .goal_scenarios import TakeBackSweep
from .scenarios import lone

BASHRC, PROFILE = "/home/me/.bashrc", "/home/me/.profile"
STUBS = "/usr/local/cuda/lib64/stubs"


def use(machine):
    for version in ("12.4", "12.6"):
        machine.distro.toolkit(version, on_path=False)
    return ("use", "cuda=12.4", "--yes")


def use_in_vain(machine):
    machine.distro.append(BASHRC, "return\n")
    return use(machine)


def fix_lines(machine):
    """The stub comes from two files, so that either edit alone is in vain."""
    distro = machine.distro
    full_toolkit(distro, "12.6")
    distro.link(f"{STUBS}/libcuda.so.1", "libcuda.so")
    for file in (BASHRC, PROFILE):
        distro.append(file, f"export LD_LIBRARY_PATH=/mine:{STUBS}:$LD_LIBRARY_PATH\n")
    distro.env["LD_LIBRARY_PATH"] = STUBS
    return ("fix", "gpu.shadowing", "--yes")


SCENARIOS = [lone("use", use, "use", scope="/home/me"),
             lone("use-taken-back", use_in_vain, "use", TakeBackSweep),
             lone("fix-lines", fix_lines, "fix", scope="/home/me")]
