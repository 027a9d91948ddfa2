"""Several GPU packages at once, with real uv. tests/real_stacks.py has pip and conda too."""

import shutil
import unittest

from sim.workshop import Workshop, copy_libraries_of

from .changes import ChangeTest
from .stacks import Stacks


class WithUv(Stacks, ChangeTest):
    NEEDS = ("uv",)

    def uv(self):
        return Workshop.current.build / "tools/uv/bin/uv"

    def give_tools(self):
        uv = self.uv()
        if not uv.exists():
            raise unittest.SkipTest("uv comes from conda-forge, and there is no conda client")
        self.give_python()
        shutil.copy(uv, self.distro.path("/usr/bin"))
        copy_libraries_of(self.distro.path("/usr/bin/uv"), self.distro.root)

    def test_uv_fills_any_venv_and_a_mirror_of_its_own_does_not_replace_the_build(self):
        self.in_new_terminal("python3 -m venv ml")
        self.pc.gpu(cards=[("6.1", 0, "GTX 1070")])
        self.distro.write("/home/me/.config/uv/uv.toml",
                          f'[[index]]\nurl = "{self.index.url}/simple"\n')
        self.distro.env["UV_DEFAULT_INDEX"] = f"{self.index.url}/simple"
        self.exits(self.install("torch"), 0, "uv pip install")
        self.assertEqual(self.installed()["torch"], "2.8.0+cu126")
