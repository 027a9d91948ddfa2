"""Several GPU packages at once, with real uv. tests/real_stacks.py has pip and conda too."""

from sim.real_python import give_uv

from .changes import ChangeTest
from .stacks import Stacks


class WithUv(Stacks, ChangeTest):
    NEEDS = ("uv",)

    def give_tools(self):
        self.give_python()
        give_uv(self.distro)

    def test_uv_fills_any_venv_and_a_mirror_of_its_own_does_not_replace_the_build(self):
        self.in_new_terminal("python3 -m venv ml")
        self.pc.gpu(cards=[("6.1", 0, "GTX 1070")])
        self.distro.write("/home/me/.config/uv/uv.toml",
                          f'[[index]]\nurl = "{self.index.url}/simple"\n')
        self.distro.env["UV_DEFAULT_INDEX"] = f"{self.index.url}/simple"
        self.exits(self.install("torch"), 0, "uv pip install")
        self.assertEqual(self.installed()["torch"], "2.8.0+cu126")
