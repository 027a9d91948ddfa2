"""What a status puts on record, and what a look that sees less leaves there."""

import json
import time
import uuid

from sim.software import Environment, full_toolkit

from .test_recovery import RecoveryTest

HOME = "/home/me"


class Recording(RecoveryTest):
    def newest(self):
        folder = max(self.files("profile.ini"), key=lambda path: path.stat().st_mtime_ns).parent
        return "".join(path.read_text() for path in sorted(folder.iterdir()))

    def holds(self, *lines):
        for line in lines:
            self.assertIn(f"{line}\n", self.newest())

    def venv(self, root, **options):
        environment = Environment(self.distro, root, active=False, **options)
        environment.package("requests", "2.32.5")
        return environment

    def test_every_kind_of_environment_is_on_record(self):
        self.venv(f"{HOME}/a/b/c/app/.venv")
        self.distro.write(f"{HOME}/a/b/c/app/src/main.py", "")
        self.venv(f"{HOME}/.cache/pypoetry/virtualenvs/site-x-py3.11")
        pixi = self.venv(f"{HOME}/sim/.pixi/envs/default", conda=True)
        self.distro.write(f"{pixi.root}/conda-meta/kit-1-h0.json",
                          '{"channel": "https://conda.anaconda.org/nvidia/"}')
        self.venv(f"{HOME}/.local/share/pipx/venvs/black")
        self.venv(f"{HOME}/d/e/f/deep/gpu")
        for site, name in ((f"{HOME}/.local/lib/python3.11/site-packages", "mine"),
                           ("/usr/local/lib/python3.11/dist-packages", "everyones"),
                           ("/usr/local/lib/python3.12/dist-packages", "pip")):
            self.distro.write(f"{site}/{name}-1.0.dist-info/INSTALLER", "pip\n")
        self.distro.write("/etc/os-release", 'PRETTY_NAME="Ubuntu 24.04.1 LTS"\n')
        self.pc.install_companion()
        self.in_new_terminal("cd a/b/c/app/src && wslcuda --local")
        self.assertEqual(self.files("profile.ini"), [])
        self.recovery("ok")
        self.holds("release = Ubuntu 24.04.1 LTS", "project = ~/a/b/c/app", "manager = Poetry",
                   "manager = pixi", "--channel nvidia", "mine==1.0", "everyones==1.0",
                   "gap = tool pipx install black")
        self.assertEqual(self.newest().count("[environment"), 5)
        self.exits(self.pc.in_distro("save", "--yes"), 0)
        self.holds("folder = ~/d/e/f/deep/gpu")

    def test_a_look_that_sees_less_drops_nothing_and_one_that_sees_it_gone_does(self):
        full_toolkit(self.distro, "12.6")
        self.distro.toolkit("13.0", on_path=False)
        self.venv(f"{HOME}/ml")
        self.venv("/data/env")
        mounts = self.text_of("/proc/mounts")
        self.distro.append("/proc/mounts", "/dev/sde /data ext4 rw 0 0\n")
        self.distro.append(f"{HOME}/.bashrc", "export PIP_INDEX_URL=https://own.example/simple\n")
        self.status("--env", "/data/env")
        whole = self.newest()
        self.holds("--index-url https://own.example/simple", "folder = /data/env")
        self.distro.write("/proc/mounts", mounts)
        self.distro.remove("/data/env")
        self.distro.default_uid = 0
        self.status()
        self.distro.default_uid = 1000
        for bashrc in ("", "exit\n"):
            self.distro.write(f"{HOME}/.bashrc", bashrc)
            self.recovery("ok")
        self.assertEqual((self.newest(), len(self.profiles())), (whole, 1))
        self.distro.append("/proc/mounts", "/dev/sde /data ext4 rw 0 0\n")
        self.distro.remove("/usr/local/cuda-13.0")
        self.status()
        self.assertNotRegex(self.newest(), "/data/env|13.0")

    def test_a_change_is_noticed_after_the_record_was_cached(self):
        environment = self.venv(f"{HOME}/app/.venv")
        self.distro.write(f"{HOME}/app/.git/HEAD", "ref: refs/heads/main\n")
        time.sleep(0.1)
        self.distro_status()
        cache = self.distro.path(f"{HOME}/.local/state/wslcuda/environment-records.txt")
        self.assertIn("requests==2.32.5", cache.read_text())
        environment.package("numpy", "2.1.0")
        self.distro.write(f"{HOME}/app/.git/refs/heads/main", "0abc\n")
        self.distro_status()
        self.holds("numpy==2.1.0", "commit = 0abc")
        cache.write_text(cache.read_text()[:-20])
        self.distro_status()
        self.assertEqual(len(self.profiles()), 2)

    def test_a_moved_distro_is_not_lost_though_it_opens_as_root(self):
        self.venv(f"{HOME}/far/a/b/env")
        self.status("--env", f"{HOME}/far/a/b/env")
        before = self.newest()
        self.distro.guid, self.distro.default_uid = "{%s}" % uuid.uuid4(), 0
        self.finds(self.status("--local"), "recovery.profile", "warn", "reinstalled or moved")
        self.recovery("ok")
        self.assertEqual((self.newest(), len(self.profiles())), (before, 2))
        self.distro.remove(f"{HOME}/far")
        self.recovery("ok")

    def test_what_could_not_come_back_is_told_in_time(self):
        environment = self.venv(f"{HOME}/ml")
        environment.package("app", "1.0")
        self.distro.write(f"{environment.site}/app-1.0.dist-info/direct_url.json", json.dumps(
            {"url": f"file://{HOME}/app", "dir_info": {"editable": True}}))
        self.recovery("ok", "app runs from ~/app")
        environment.torch("2.8.0", "12.8")
        self.distro.write(f"{environment.site}/apex-0.1-py3.11.egg-info/PKG-INFO", "")
        self.recovery("warn", "apex==0.1 in ~/ml", "app runs from ~/app", "backup")
        self.exits(self.pc.in_distro("save", "--yes"), 0, "apex==0.1", "app runs from")
        self.distro.remove(f"{environment.site}/apex-0.1-py3.11.egg-info")
        self.distro.write(f"{HOME}/app/.git/config", '[remote "origin"]\nurl = git@host:app\n')
        self.recovery("ok")

    def test_wslcudas_own_toolkits_are_known_wherever_they_lie(self):
        self.exits(self.install("cuda=12.6", "--prefix", "tools/first"), 0)
        self.exits(self.install("cuda=12.6", "--prefix", "tools/second"), 0)
        self.holds("folder = ~/tools/first\nown = yes", "folder = ~/tools/second")
        found = self.distro_status("--local")["facts"]["distros"][0]["facts"]["toolkits"]["found"]
        self.assertEqual(len(found), 2)
