"""Usage: real_restore.py BUILD_FOLDER CACHE_FOLDER [WORD]. Seven kinds of environment go through
save and restore with real pip, uv, micromamba and git, from servers on loopback and then with no
network at all. Needs root, to become an ordinary user and to hide this machine's /usr/local."""

import functools
import hashlib
import http.server
import io
import json
import shutil
import subprocess
import tarfile
import tempfile
import threading
import unittest
from pathlib import Path

import real
from sim.index import Index, wheel
from sim.source_trees import source_tree

NOBODY = 65534
AS_USER = f"""set -e; mount -t tmpfs none /usr/local; [ ! -e /etc/pip.conf ] ||
mount --bind /dev/null /etc/pip.conf
exec setpriv --reuid={NOBODY} --regid={NOBODY} --clear-groups bash -ec "$0"
"""
BUILD = """
python3 -m venv ml
ml/bin/pip install -q --extra-index-url $INDEX/whl/cu128 torch==2.8.0+cu128 requests==2.32.5 tool
uv venv -q --python /usr/bin/python3 fast
uv pip install -q --python fast --index-url $INDEX/whl/cu128 torch==2.8.0+cu128
uv pip install -q --python fast requests==2.32.5
micromamba create -qy -p ~/envs/sci --override-channels -c $CHANNEL python pip
envs/sci/bin/python -m pip install -q requests==2.32.5
git clone -q file://$SERVER/app work/app
python3 -m venv work/app/.venv
work/app/.venv/bin/pip install -q -e work/app requests==2.32.5
python3 -m venv pinned
pinned/bin/pip install -q "git+file://$SERVER/repository#subdirectory=parts/lib"
python3 -m venv own
cp $SERVER/mine-1.0-py3-none-any.whl .
own/bin/pip install -q ./mine-1.0-py3-none-any.whl
ml/bin/pip install -q --prefix ~/.local --ignore-installed einops
"""
ENVIRONMENTS = ("ml", "fast", "envs/sci", "work/app/.venv", "pinned", "own")


class Quiet(http.server.SimpleHTTPRequestHandler):
    def log_message(self, *_):
        pass


def tiny_package(folder, name, version, *depends):
    record = {"name": name, "version": version, "build": "h0_0", "build_number": 0,
              "depends": depends, "subdir": "linux-64"}
    path = folder / f"{name}-{version}-h0_0.tar.bz2"
    with tarfile.open(path, "w:bz2") as archive:
        for member, text in {"info/index.json": json.dumps(record), "info/files": f"share/{name}",
                             f"share/{name}": version}.items():
            info = tarfile.TarInfo(member)
            info.size = len(text)
            archive.addfile(info, io.BytesIO(text.encode()))
    return {path.name: record | {"size": path.stat().st_size,
                                 "sha256": hashlib.sha256(path.read_bytes()).hexdigest()}}


def fill_channel(folder):
    """With the packages of a real Python, as conda-forge has them."""
    listed = {"linux-64": {}, "noarch": {}}
    for path in real.environment("python").glob("conda-meta/*.json"):
        record = json.loads(path.read_text())
        (folder / record["subdir"]).mkdir(parents=True, exist_ok=True)
        shutil.copy(Path(record["extracted_package_dir"]).with_name(record["fn"]),
                    folder / record["subdir"])
        listed[record["subdir"]][record["fn"]] = {
            name: record[name] for name in ("name", "version", "build", "build_number", "depends",
                                            "subdir", "md5", "sha256", "size", "noarch")
            if name in record}
    for tiny in (("base", "1"), ("base", "2"), ("plain", "1"), ("picky", "1", "base <2")):
        listed["linux-64"] |= tiny_package(folder / "linux-64", *tiny)
    for subdir, packages in listed.items():
        (folder / subdir / "repodata.json").write_text(json.dumps({
            "info": {"subdir": subdir},
            "packages": {name: each for name, each in packages.items() if name.endswith(".bz2")},
            "packages.conda": {name: each for name, each in packages.items()
                               if name.endswith(".conda")}}))


class RoundTrip(unittest.TestCase):
    maxDiff = None

    def setUp(self):
        self.folder = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.home, self.server = self.folder / "home", self.folder / "server"
        self.profiles = self.home / ".local/state/wslcuda/profiles"
        for name in ("bin", "tools"):
            (self.folder / name).mkdir()
        shutil.copy(real.BUILD / "bin/wslcuda", self.folder / "bin")
        shutil.copy(shutil.which("micromamba"), self.folder / "tools")
        shutil.copy(real.environment("uv") / "bin/uv", self.folder / "tools")
        shutil.copy(self.folder / "tools/uv", self.folder)
        self.serve()
        self.env = {"HOME": str(self.home), "SHELL": "/bin/bash", "SERVER": str(self.server),
                    "PATH": f"{self.folder}/bin:{self.folder}/tools:/usr/bin:/bin",
                    "INDEX": self.index.url, "CHANNEL": self.channel,
                    "https_proxy": "http://127.0.0.1:9", "PIP_DISABLE_PIP_VERSION_CHECK": "1",
                    "UV_PYTHON_DOWNLOADS": "never"}
        self.new_home()
        for name in ("app", "repository"):
            self.terminal(f"cd $SERVER/{name}; git init -qb main; git add .; "
                          "git -c user.name=me -c user.email=me@invalid commit -qm first")
        self.write(".config/pip/pip.conf", f"[global]\nindex-url = {self.index.url}/simple\n")
        self.write(".config/uv/uv.toml", f'index-url = "{self.index.url}/simple"\n')

    def serve(self):
        self.index = Index()
        self.addCleanup(self.index.close)
        self.index.add_torch("2.8.0", "0.23.0", "12.8")
        self.index.add("whl/cu128", "requests", "2.28.1")
        self.index.add("simple", "requests", "2.32.5")
        self.index.add("simple", "einops", "0.8.1")
        self.index.files["/simple/tool/tool-1.0-py3-none-any.whl"] = wheel("tool", "1.0", files={
            "tool/__init__.py": "def main(): print('entry point')\n",
            "tool-1.0.dist-info/entry_points.txt": "[console_scripts]\nentry = tool:main\n",
            "tool-1.0.data/scripts/script": "#!python\nimport tool; print('script')\n",
            "tool-1.0.data/data/share/tool.txt": "data\n"})
        source_tree(self.server / "app", "app")
        source_tree(self.server / "repository/parts/lib", "lib")
        (self.server / "mine-1.0-py3-none-any.whl").write_bytes(wheel("mine", "1.0"))
        fill_channel(self.server / "conda")
        server = http.server.ThreadingHTTPServer(
            ("127.0.0.1", 0), functools.partial(Quiet, directory=self.server))
        threading.Thread(target=server.serve_forever, daemon=True).start()
        self.addCleanup(server.server_close)
        self.addCleanup(server.shutdown)
        self.channel = f"http://127.0.0.1:{server.server_port}/conda"

    def write(self, name, text):
        (self.home / name).parent.mkdir(parents=True, exist_ok=True)
        (self.home / name).write_text(text)

    def terminal(self, line, codes=(0,), has_network=True):
        subprocess.run(["chown", "-hR", f"{NOBODY}:{NOBODY}", self.folder], check=True)
        apart = ["unshare", "-m" if has_network else "-mn"]
        done = subprocess.run([*apart, "sh", "-c", AS_USER, line], env=self.env, cwd=self.home,
                              text=True, stdin=subprocess.DEVNULL, capture_output=True)
        self.assertIn(done.returncode, codes, done.stdout + done.stderr)
        return done.stdout

    def new_home(self):
        """Only the profiles survive, as on the Windows drive."""
        kept = self.folder / "kept"
        if self.profiles.exists():
            self.profiles.rename(kept)
        shutil.rmtree(self.home, ignore_errors=True)
        self.profiles.parent.mkdir(parents=True)
        if kept.exists():
            kept.rename(self.profiles)
        self.terminal("wslcuda config set wslcuda.torchIndex=$INDEX/whl "
                      "wslcuda.condaChannel=$CHANNEL")

    def package_lists(self, of_user):
        """With where each came from, but for the wheel that now comes from its saved copy."""
        lists = {name: self.terminal(f"$SERVER/../uv pip freeze -q --python ./{name} | "
                                     "sed 's/^mine @.*/mine/'").splitlines()
                 for name in ENVIRONMENTS}
        lists["user"] = [path.name for path in self.home.glob(f"{of_user}/**/einops-*")]
        records = [json.loads(path.read_text())
                   for path in self.home.glob("envs/sci/conda-meta/*.json")]
        lists["conda"] = sorted(record["url"] for record in records)
        lists["git"] = self.terminal("cd work/app; git rev-parse HEAD; git branch --show-current; "
                                     "git remote get-url origin; git config branch.main.merge")
        return lists

    def restores(self, before, options="", has_network=True):
        outcome = json.loads(self.terminal(f"wslcuda restore --yes --json {options}", (0, 1, 3),
                                           has_network))
        self.assertEqual(outcome["not_restored"], [])
        self.assertEqual(self.package_lists("venvs"), before)
        self.assertEqual(self.terminal(
            "ml/bin/entry; ml/bin/python ml/bin/script; cat ml/share/tool.txt; "
            "ml/bin/pip --version > /dev/null; envs/sci/bin/python -c 'import ssl, requests'; "
            "work/app/.venv/bin/python -c 'import app; print(app.__file__)'").splitlines(),
            ["entry point", "script", "data", f"{self.home}/work/app/app.py"])

    def test_with_a_network_and_then_with_none(self):
        self.terminal(BUILD)
        before = self.package_lists(".local/lib")
        self.assertTrue(all(before.values()), before)
        self.terminal("wslcuda save --yes")
        self.new_home()
        self.restores(before, "--allow index")

        # conda's cache is gone, so its packages are downloaded again.
        self.terminal("micromamba clean -qy --tarballs; wslcuda save --with-files --yes")
        self.assertEqual(len(list(self.profiles.glob("saved/packages/*/requests-*.whl"))), 1)
        self.assertEqual(len(list(self.profiles.glob("saved/packages/*/torch-*.whl"))), 1)
        self.new_home()
        for gone in ("tools", "server/app", "server/repository"):
            shutil.rmtree(self.folder / gone)
        self.restores(before, "--offline", has_network=False)

    def not_restored(self, options, has_network=True):
        said = self.terminal(f"wslcuda restore --yes --json {options}", (0, 1, 3), has_network)
        return "\n".join(json.loads(said)["not_restored"])

    def tiny_packages(self, name):
        return {path.name: path.read_text() for path in (self.home / name / "share").iterdir()
                if path.name in ("base", "plain", "picky")}

    def test_conda_goes_on_without_a_pin_and_replaces_nothing(self):
        self.terminal("micromamba create -qy -p ~/old --override-channels -c $CHANNEL python base")
        self.write("p/profile.ini", "".join(
            f"[environment {name}]\nfolder=~/{name}\nkind=conda\npython=3.12\nconda=c.txt\n"
            for name in ("new", "old")))
        self.write("p/c.txt", "base=1=h0_0\ngone=1=h0_0\npicky=1=h0_0\nplain=1=other_0\n")
        told = self.not_restored("p")
        self.assertEqual(self.tiny_packages("new"), {"base": "1", "picky": "1", "plain": "1"})
        self.assertEqual(self.tiny_packages("old"), {"base": "2", "plain": "1"})
        for part in ("gone=1=h0_0 in ~/new", "gone=1=h0_0, picky=1=h0_0 in ~/old",
                     "plain=1=h0_0 in place of plain=1=other_0"):
            self.assertIn(part, told)

    def test_a_python_that_the_distro_lacks_is_fetched_and_then_saved(self):
        self.write("p/profile.ini", "[environment]\nfolder=~/ml\nkind=venv\npython=3.12\npip=p\n")
        self.write("p/p", "einops==0.8.1\n")
        (self.folder / "tools/uv").unlink()
        self.assertEqual(self.not_restored("p"), "")
        self.terminal("wslcuda save --with-files --yes")
        self.new_home()
        shutil.rmtree(self.folder / "tools")
        self.assertEqual(self.not_restored("--offline", has_network=False), "")
        self.assertIn("3.12", self.terminal("ml/bin/python -c 'import einops, ssl'; ml/bin/pip -V"))


if __name__ == "__main__":
    real.main()
