"""A restore brings each package back from its own source or names it, with real pip and uv."""

import json
import zipfile

from sim.index import Index, wheel
from sim.real_python import PYTHON, give_uv

from .changes import ChangeTest

VERSION = PYTHON.name.removeprefix("python")


class PackagesTest(ChangeTest):
    def setUp(self):
        super().setUp()
        self.pypi = self.serve()
        self.pypi.add_torch("2.8.0", "0.23.0", "12.8")
        self.pypi.add("whl/cu128", "requests", "2.28.1")
        for name, version in [("requests", "2.32.5"), ("requests", "2.28.1"), ("numpy", "2.2.6"),
                              ("einops", "0.8.1")]:
            self.pypi.add("simple", name, version)
        self.exits(self.pc.on_windows("config", "set", f"wslcuda.torchIndex={self.pypi.url}/whl",
                                      f"wslcuda.condaChannel={self.pypi.url}/conda"), 0)
        self.give_python()

    def serve(self):
        index = Index()
        self.addCleanup(index.close)
        return index

    def give_python(self):
        super().give_python()
        self.distro.write("/etc/pip.conf", f"[global]\nindex-url = {self.pypi.url}/simple\n"
                          "disable-pip-version-check = true\nretries = 0\n")
        self.distro.env |= {"https_proxy": "http://127.0.0.1:9"}

    def installed(self, folder):
        path = self.distro.path(f"/home/me/{folder}")
        names = (info.stem for info in path.glob("lib/*/site-packages/*.dist-info"))
        return sorted(name for name in names if not name.startswith(("pip-", "setuptools-")))

    def profile(self, *environments, kind="venv", more=""):
        """Each is a folder and its lines of pins."""
        self.distro.write("/home/me/p/profile.ini", "".join(
            f"[environment {number}]\nfolder={folder}\nkind={kind}\npython={VERSION}\n"
            f"pip={number}.txt\n" for number, (folder, *_) in enumerate(environments)) + more)
        for number, (_, *pins) in enumerate(environments):
            self.distro.write(f"/home/me/p/{number}.txt", "\n".join(pins))

    def restore(self, code, *args):
        """Gives what was not restored."""
        result = self.exits(self.pc.in_distro("restore", "--yes", "--json", *args), code)
        return "\n".join(result.json["not_restored"])

    def asked(self, index):
        return {path.split("/")[2] for path in index.requests if path.startswith("/simple/")}


class Completes(PackagesTest):
    def test_an_unsaved_wheel_returns_from_the_users_folder_and_never_from_an_index(self):
        name = "einops-0.8.1-py3-none-any.whl"
        self.distro.write(f"/home/me/wheels/{name}", wheel("einops", "0.8.1"))
        self.in_new_terminal(f"python3 -m venv ml && ml/bin/pip install -q wheels/{name}")
        self.status()
        self.reinstall()
        self.give_python()
        self.assertIn("your own build", self.restore(3))
        self.distro.write(f"/home/me/my wheels/{name}", wheel("einops", "0.8.1"))
        self.distro.env["UV_FIND_LINKS"] = "/home/me/my wheels"
        self.assertEqual(self.restore(0, "--offline"), "")
        self.assertEqual((self.installed("ml"), self.asked(self.pypi)), (["einops-0.8.1"], set()))

    def test_one_that_is_there_gains_and_loses_nothing_and_each_run_names_the_rest(self):
        self.in_new_terminal("python3 -m venv ml && ml/bin/pip install -q --no-compile "
                             "requests==2.32.5 einops numpy")
        self.status()
        self.reinstall()
        self.give_python()
        self.in_new_terminal("python3 -m venv ml && ml/bin/pip install -q requests==2.28.1")
        gone = self.pypi.files.pop("/simple/einops/einops-0.8.1-py3-none-any.whl")
        for _ in range(2):
            told = self.restore(3)
            self.assertIn("einops==0.8.1 in ~/ml", told)
            self.assertIn("requests==2.28.1 in place of requests==2.32.5", told)
            self.assertNotIn("numpy", told)
            self.assertEqual(self.installed("ml"), ["numpy-2.2.6", "requests-2.28.1"])
        self.finds(self.status(), "recovery.profile", "warn", "einops")
        self.exits(self.pc.in_distro("undo", "--yes"), 0)
        self.assertEqual(self.installed("ml"), ["requests-2.28.1"])
        self.pypi.files["/simple/einops/einops-0.8.1-py3-none-any.whl"] = gone
        self.distro.remove(f"/home/me/ml/lib/{PYTHON.name}/site-packages/requests-2.28.1.dist-info")
        self.assertEqual(self.restore(0), "")
        self.finds(self.status(), "recovery.profile", "ok")

    def test_two_of_one_name_return_and_one_in_a_checkout_waits_for_it(self):
        self.profile(("/opt/a/env", "numpy==2.2.6"), ("/opt/b/env", "einops==0.8.1"),
                     ("~/app/.venv",),
                     more="[checkout]\nfolder=~/app\nremote=git@git.invalid:acme/app.git\n")
        told = self.restore(3, "p")
        self.assertEqual([self.installed("venvs/env"), self.installed("venvs/env-2")],
                         [["numpy-2.2.6"], ["einops-0.8.1"]])
        self.assertIn("git clone 'git@git.invalid:acme/app.git' ~/app", told)
        self.assertIn("waits for the checkout ~/app", told)
        self.assertFalse(self.distro.path("/home/me/app").exists())
        self.distro.write("/home/me/app/train.py", "")
        self.assertEqual(self.restore(0, "p"), "")
        self.assertTrue(self.distro.path("/home/me/app/.venv/pyvenv.cfg").exists())


class Sources(PackagesTest):
    KIND = "venv"

    def test_each_pin_is_asked_of_its_own_source_and_no_private_name_of_pypi(self):
        private = self.serve()
        for name in ("acme", "dropped"):
            private.add("simple", name, "1.0")
        self.profile(("~/ml", "torch==2.8.0+cu128", "requests==2.32.5", "acme==1.0", "dropped==0.9",
                      "--extra-index-url https://download.pytorch.org/whl/cu128",
                      f"--index-url {self.pypi.url}/simple",
                      f"--extra-index-url {private.url}/simple"), kind=self.KIND)
        self.assertIn("--allow index", self.restore(3, "p"))
        self.assertEqual((self.installed("ml"), private.requests), (["torch-2.8.0+cu128"], []))
        private.cut_at = 0
        self.assertIn("did not tell which", self.restore(3, "p", "--allow", "index"))
        self.assertEqual(self.asked(self.pypi) - {"torch"}, set())
        private.cut_at = float("inf")
        self.assertRegex(self.restore(3, "p", "--allow", "index"),
                         r"\Adropped==0.9 in ~/ml.*--allow pypi\.\Z")
        self.assertEqual(self.installed("ml"), ["acme-1.0", "requests-2.32.5", "torch-2.8.0+cu128"])
        self.assertEqual(self.asked(self.pypi) - {"torch"}, {"requests"})


class SourcesWithUv(Sources):
    NEEDS = ("uv",)
    KIND = "uv"

    def setUp(self):
        super().setUp()
        give_uv(self.distro)
        self.distro.write("/etc/uv/uv.toml", f'[[index]]\nurl = "{self.pypi.url}/simple"\n')
        self.distro.env |= {"UV_HTTP_RETRIES": "0"}


class Saved(PackagesTest):
    def test_each_package_is_kept_once_and_returns_to_a_python_without_pip(self):
        self.in_new_terminal("python3 -m venv a && python3 -m venv b && "
                             "a/bin/pip install -q numpy einops && b/bin/pip install -q numpy")
        self.distro.write(
            f"/home/me/a/lib/{PYTHON.name}/site-packages/einops-0.8.1.dist-info/direct_url.json",
            json.dumps({"url": "https://files.invalid/s3cret/einops.zip", "archive_info": {}}))
        saved = self.windows.home / "profiles/saved"
        self.assertRegex(self.exits(self.pc.on_windows("save", "--with-files"), 2).text,
                         r"Copy up to [\d.]+ MB")
        self.assertFalse(saved.exists())
        self.assertIn("files.invalid", self.pc.in_distro("save", "--json").json["gaps"][0])
        outcome = self.exits(self.pc.on_windows("save", "--with-files", "--yes", "--json"), 0).json
        self.assertEqual(outcome["gaps"] + outcome["not_saved"], [])
        wheels = {path.name.split("-")[0]: path for path in saved.rglob("*.whl")}
        self.assertEqual(sorted(wheels.values()), sorted(saved.rglob("*.whl")))
        with zipfile.ZipFile(wheels["einops"]) as wheel:
            self.assertNotIn(b"s3cret", b"".join(map(wheel.read, wheel.namelist())))
        self.assertEqual(self.pc.in_distro("save", "--with-files", "--json").json["bytes"], 0)

        self.reinstall()
        self.give_python()
        self.distro.remove(f"/usr/lib/{PYTHON.name}/ensurepip", "/usr/share/python-wheels")
        self.distro.env |= {"PIP_NO_COMPILE": "0"}
        self.pypi.requests.clear()
        whole = wheels["einops"].read_bytes()
        wheels["einops"].write_bytes(wheels["numpy"].read_bytes())
        self.assertRegex(self.restore(3, "--offline"), r"\Aeinops .* in ~/a\..*is damaged.*\Z")
        self.assertEqual([self.installed("a"), self.installed("b")], [["numpy-2.2.6"]] * 2)
        wheels["einops"].write_bytes(whole)
        self.assertEqual(self.restore(0, "--offline"), "")
        self.assertEqual(self.pypi.requests, [])
        self.finds(self.status(), "recovery.profile", "ok")
