"""A private index, with real pip and uv."""

import os
import pty

from sim.extensions import zipped
from sim.index import Index, wheel
from sim.real_python import give_uv

from .changes import ChangeTest

TOKEN = "s3cretT0ken"
WHEEL = "torch-2.4.0-py3-none-any.whl"
BACKEND = """import shutil
def build_wheel(folder, *_, **__):
    return shutil.copy("tool-1-py3-none-any.whl", folder).rpartition("/")[2]
"""


class PrivateIndex(ChangeTest):
    NEEDS = ("uv",)

    def setUp(self):
        super().setUp()
        self.give_python()
        self.index, self.pypi = Index(), Index()
        self.addCleanup(self.index.close)
        self.addCleanup(self.pypi.close)
        self.address = f"{self.index.url}/{TOKEN}/simple"
        self.index.add(f"{TOKEN}/simple", "torch", "2.4.0")
        self.distro.write("/etc/pip.conf", f"[global]\nindex-url = {self.pypi.url}/simple\n"
                          "disable-pip-version-check = true\n")

    def profile(self, pins):
        version = self.distro.path("/usr/bin/python3").readlink().name.removeprefix("python")
        self.distro.write("/home/me/p/profile.ini",
                          f"[environment]\nfolder=~/ml\nkind=venv\npython={version}\npip=p.txt\n")
        self.distro.write("/home/me/p/p.txt", pins)

    def restore(self, *args, **options):
        return self.pc.in_distro("restore", "p", "--yes", "--json", *args, **options)

    def stays_secret(self, shown):
        self.assertNotIn(TOKEN, shown)
        for top in (self.windows.home, self.distro.path("/home/me/.local/state")):
            self.assertEqual([path for path in top.rglob("*")
                              if path.is_file() and TOKEN.encode() in path.read_bytes()], [])

    def is_restored(self):
        return any(self.distro.path("/home/me/ml").rglob("torch-2.4.0.dist-info"))

    def test_without_the_address_no_index_is_asked_and_with_pips_own_it_returns(self):
        self.profile(f"torch==2.4.0\n--extra-index-url {self.index.url}/PRIVATE\n")
        refused = self.exits(self.restore("--allow", "index"), 3, "WSLCUDA_ADDRESSES=URL")
        self.assertIn("~/ml", refused.json["not_restored"][0])
        self.assertEqual(self.pypi.requests + self.index.requests, [])
        self.distro.write("/home/me/.config/pip/pip.conf",
                          f"[global]\nextra-index-url =\n  {self.address}\n")
        self.stays_secret(self.exits(self.restore(), 0, "Looking in indexes").text)
        self.assertTrue(self.is_restored())
        recorded = max((self.windows.home / "profiles").rglob("pip-1.txt")).read_text()
        self.assertIn(f"--extra-index-url {self.index.url}/PRIVATE\n", recorded)

    def test_a_terminal_is_asked_once_and_shows_nothing_of_the_answer(self):
        self.profile(f"torch==2.4.0\n--index-url {self.index.url}/PRIVATE\n")
        ours, theirs = pty.openpty()
        process = self.pc.start_in_distro("restore", "p", "--yes", stdin=theirs, stdout=theirs,
                                          stderr=theirs)
        os.close(theirs)
        screen = b""
        with self.assertRaises(OSError):  # how a terminal says that its program has ended
            while True:
                screen += os.read(ours, 4096)
                if screen.endswith(b"leaves it out): "):
                    os.write(ours, f"{self.address}\n".encode())
        os.close(ours)
        self.assertEqual((process.wait(), screen.count(b"Its whole address")), (0, 1), screen)
        self.stays_secret(screen.decode())
        self.assertTrue(self.is_restored())
        self.assertEqual(self.pypi.requests, [])

    def test_a_package_gets_its_address_from_the_variable_and_a_failure_shows_no_secret(self):
        self.profile(f"torch @ {self.index.url}/PRIVATE\n")
        for folder, code in (("gone", 3), ("torch", 0)):
            given = {"WSLCUDA_ADDRESSES": f"torch={self.address}/{folder}/{WHEEL}"}
            self.stays_secret(self.exits(self.restore(env=given), code).text)
        self.assertTrue(self.is_restored())

    def pin_source_that_needs(self, *tools):
        self.index.add(f"{TOKEN}/simple", "acme_build", "1")
        self.pypi.add("simple", "hatchling", "1")
        self.index.files["/tool-1.zip"] = zipped({
            "tool-1/pyproject.toml": f'[build-system]\nrequires = {list(tools)}\n'
                                     'build-backend = "backend"\nbackend-path = ["."]\n',
            "tool-1/backend.py": BACKEND, "tool-1/tool-1-py3-none-any.whl": wheel("tool", "1")})
        self.profile(f"tool @ {self.index.url}/tool-1.zip\n--extra-index-url {self.address}\n")
        self.distro.remove("/home/me/ml", "/home/me/.cache")

    def test_pip_tells_pypi_of_no_build_tool_unless_that_is_allowed(self):
        self.pin_source_that_needs("acme-build")
        self.stays_secret(self.exits(self.restore("--allow", "index"), 0).text)
        self.pin_source_that_needs("acme-build", "hatchling")
        self.exits(self.restore("--allow", "index"), 3, "--allow pypi")
        self.assertEqual(self.pypi.requests, [])
        self.stays_secret(self.exits(self.restore("--allow", "index", "--allow", "pypi"), 0).text)

    def test_uv_asks_pypi_only_for_the_build_tools_that_the_private_index_lacks(self):
        give_uv(self.distro)
        self.pin_source_that_needs("acme-build", "hatchling")
        self.stays_secret(self.exits(self.restore("--allow", "index"), 0).text)
        self.assertEqual({path.split("/")[2] for path in self.pypi.requests}, {"hatchling"})

    def test_an_older_profile_that_holds_the_token_restores_without_showing_it(self):
        self.profile(f"torch==2.4.0\n--index-url {self.address}\n")
        self.stays_secret(self.exits(self.restore(), 3, "--allow index").text)
        self.stays_secret(self.exits(self.restore("--allow", "index"), 0).text)
        self.assertTrue(self.is_restored())
