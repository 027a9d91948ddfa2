"""Usage: real_stacks.py BUILD_FOLDER CACHE_FOLDER [WORD]. Installs several GPU packages at once on
a simulated PC, with real pip, real uv, and real micromamba from a channel on loopback. Needs root
and Wine."""

import shutil

import real
import real_projects
from e2e import test_stacks
from e2e.changes import ChangeTest
from e2e.stacks import ROOT, Stacks
from sim.real_python import give_uv
from sim.workshop import Workshop, copy_libraries_of


class WithPip(Stacks, ChangeTest):
    def give_tools(self):
        self.give_python()


class WithUv(test_stacks.WithUv):
    def give_tools(self):
        self.give_python()
        give_uv(self.distro, real.environment("uv") / "bin/uv")


class WithConda(Stacks, ChangeTest):
    OPTIONS = ("--python", "3.13")
    ACTIVATION = f'eval "$(micromamba shell hook -s bash)"; micromamba activate {ROOT}'

    def give_tools(self):
        real_projects.give_channel(self)
        shutil.copy(shutil.which("micromamba"), self.distro.path("/usr/bin"))
        copy_libraries_of(self.distro.path("/usr/bin/micromamba"), self.distro.root)


if __name__ == "__main__":
    if shutil.which("wine"):
        with Workshop(real.BUILD):
            real.main()
