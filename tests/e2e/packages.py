"""The packages that `./dev test` has built, and a PC that does not have wslcuda yet."""

import re
import shutil
import subprocess
import tempfile
from pathlib import Path

from sim.pc import Result
from sim.workshop import Workshop, copy_once

from .case import PCTest

SOURCE = Path(__file__).resolve().parents[2]


def built(name=""):
    return Workshop.current.build / name


def package(pattern):
    [path] = built("tests/dist").glob(pattern)
    return path


def cmake_setting(name, folder=""):
    cache = built(folder) / "CMakeCache.txt"
    found = cache.exists() and re.search(rf"^{name}:\w+=(.*)$", cache.read_text(), re.M)
    return found[1] if found else None


def version():
    return cmake_setting("CMAKE_PROJECT_VERSION")


def run(*command, **options):
    """Returns the output, and shows it if the command fails."""
    result = Result(lambda **streams: subprocess.Popen(command, **options, **streams))
    assert result.code == 0, f"{command}: {result.text}"
    return result.out


def scratch(test):
    folder = tempfile.TemporaryDirectory(prefix="wslcuda package ")
    test.addCleanup(folder.cleanup)
    return Path(folder.name)


def files_below(folder):
    return {str(path.relative_to(folder)): path.read_bytes()
            for path in folder.rglob("*") if path.is_file()}


class PackageTest(PCTest):
    NEEDS = ("packages",)

    def setUp(self):
        super().setUp()
        # Every glibc has it, and a program built for an old one asks for it.
        library = "usr/lib/x86_64-linux-gnu/libdl.so.2"
        copy_once(f"/{library}", self.distro.path(library))

    def on_windows(self, *command, env=None):
        self.windows.sync(self.pc.distros)
        return Result(lambda **streams: self.windows.start(command, env, **streams))

    def windows_path(self, path):
        return "C:\\" + str(path.relative_to(self.windows.c)).replace("/", "\\")

    def remove_wslcuda(self):
        shutil.rmtree(self.windows.program)

    def is_combined_status(self, result):
        self.exits(result, 0, "Windows 11", "581.57", "Starts, and finds the GPU")

    def has_licences(self, folder):
        for name, source in [("inih", "inih-r59/LICENSE.txt"), ("jansson", "jansson-2.14/LICENSE")]:
            self.assertEqual((folder / f"licences/{name}.txt").read_bytes(),
                             Path(cmake_setting("WSLCUDA_DEPS"), source).read_bytes())
