"""A fixed sample of the fault sweeps. `./dev sweep` tries every point."""

import re
import subprocess
import threading
import unittest
from pathlib import Path

from sim.workshop import Workshop
from sweep.batch import sweep_of
from sweep.catalog import SCENARIOS
from sweep.machines import WholePC
from sweep.windows_scenarios import PCWithVariables

WRAPPERS = Path(__file__).resolve().parents[1] / "sweep"
# Strides are primes, so that they do not keep step with a loop over files.
EVERY_POINT = dict.fromkeys(("error", "full", "busy", "kill"), 1)
IN_DISTRO = {"error": 31, "full": 7, "busy": 13, "kill": 5}
ON_PC = {"error": 41, "full": 13, "busy": 13, "kill": 11}
# Where a single point can cost a user's file, or give a false Done.
WHOLLY = {"undo-used-toolkit": ("busy",), "uninstall": ("busy",),
          "undo-packages-replace": ("error",)}
LINUX_CALLS = (r"(?!fopen|fwrite)"  # stdio serves only a build's log and the last words
               r"(__)?(f|l)?(open|creat|stat|statx|statvfs|access|p?read|p?write|readlink|realpath"
               r"|sync|syncfs|truncate|chmod|chown|lock|seek|link|symlink|unlink|remove|rename"
               r"|mkdir|rmdir|mk[ds]temp|opendir|readdir|nftw|mmap|fork)(at2?)?(64)?(_2|_chk)?")
WINDOWS_CALLS = (r"__imp_(?!GetModule|CreatePipe)\w*(File|(?<!System)Directory|HardLink"
                 r"|CreateProcess|FinalPath)\w*")


def test_of(index, sweep_class, scenario):
    strides = ON_PC if issubclass(scenario.machine, WholePC) else IN_DISTRO
    if not issubclass(scenario.machine, WholePC) and "hard-link" in scenario.name:
        strides = EVERY_POINT
    strides = strides | dict.fromkeys(WHOLLY.get(scenario.name, ()), 1)
    sample = [{"kind": kind, "first": 1 + index % stride, "stride": stride}
              for kind, stride in strides.items()]
    if scenario.machine is PCWithVariables:
        sample = [{"kind": "kill", "first": 7, "last": 7}]

    def test(self):
        sweep = sweep_of(sweep_class, scenario, sample, threading.Event())
        self.assertFalse(sweep.failures, "\n".join(sweep.failures[:3]))
        self.assertGreater(sum(sweep.points.values()), 0)
    return test


class FaultSweeps(unittest.TestCase):
    IS_SLOW = True

    def test_no_call_on_a_file_escapes_the_sweep(self):
        build = Workshop.current.build
        for tool, folder, pattern, wrappers in [
                ("nm", build, LINUX_CALLS, "calls.c"),
                ("x86_64-w64-mingw32-nm", build / "windows", WINDOWS_CALLS, "win/calls.c")]:
            symbols = subprocess.check_output([tool, "-uj", folder / "libcore.a"], text=True)
            calls = {name.removeprefix("__imp_") for name in symbols.split()
                     if re.fullmatch(pattern, name)}
            wrapped = set(re.findall(r"(?m)^WRAP\((\w+)", (WRAPPERS / wrappers).read_text()))
            self.assertGreater(len(calls), 10)
            self.assertEqual(calls - wrapped, set(), f"Wrap these in tests/sweep/{wrappers}")


for number, row in enumerate(SCENARIOS):
    # Each point of these takes some twenty starts of Wine.
    if row[1].machine is PCWithVariables and row[1].name != "exe-install":
        continue
    setattr(FaultSweeps, f"test_{row[1].name.replace('-', '_')}", test_of(number, *row))
