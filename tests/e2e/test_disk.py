"""disk and disk compact."""

import os
import subprocess
import time

from sim.distro import GIB
from sim.real_python import give_uv
from sim.workshop import copy_program

from .case import PCTest
from .changes import BASHRC, MirrorTest

MIB = 1 << 20
DISK = 4096 * GIB  # more than this machine has in use, which a simulated distro tells as its own
COMPACT = ("disk", "compact", "--yes", "--restart")
STOPPING = {"--shutdown", "--terminate", "--compact"}


class DiskTest(PCTest):
    def setUp(self):
        super().setUp()
        os.truncate(self.distro.disk, DISK)
        self.distro.write("/sbin/fstrim", '#!/bin/sh\necho "$(id -u) $*" > /tmp/trimmed\n', 0o755)

    def fill(self, name, megabytes=11):
        self.distro.write(name, bytes(megabytes * MIB))

    def caches(self, result):
        return {cache["path"]: cache
                for cache in self.exits(result, 0).json["distros"][0]["caches"]}

    def nothing_was_stopped(self):
        self.assertEqual([call for call in self.pc.wsl_calls if STOPPING & set(call)], [])
        self.assertEqual(self.distro.disk.stat().st_size, DISK)


class Survey(DiskTest):
    def test_caches_are_found_by_the_users_variables_and_their_commands_clear_only_them(self):
        copy_program("rm", self.distro.root)
        self.distro.append(BASHRC,
                           "export HF_HUB_CACHE=\"$HOME/my 'models'\" UV_CACHE_DIR=~/work\n")
        models, pip = "/home/me/my 'models'", "/home/me/.cache/pip"
        mine = (f"{models}/thesis/text", "/home/me/work/text", "/home/me/.cache/huggingface/token",
                "/home/me/miniforge3/pkgs/torch/lib.so")
        cached = (f"{models}/models--a--b/blobs/1", f"{pip}/http-v2/1", f"{pip}/wheels/1",
                  "/home/me/.cache/huggingface/hub/datasets--old/1")
        for name in mine + cached:
            self.fill(name)
        self.fill("/home/me/miniforge3/pkgs/torch.conda", 12)
        os.link(self.distro.path(mine[-1]), self.distro.path("/home/me/in-environment.so"))
        self.distro.link(f"{pip}/http-v2/elsewhere", "/home/me/work")

        caches = self.caches(self.pc.on_windows("disk", "--json"))
        self.assertEqual(caches, self.caches(self.pc.in_distro("disk", "--json")))
        self.assertEqual({path: (cache["bytes"] // MIB, cache["linked_bytes"] // MIB)
                          for path, cache in caches.items()},
                         {pip: (22, 0), "/home/me/miniforge3/pkgs": (12, 11), models: (11, 0),
                          "/home/me/work": (11, 0), "/home/me/.cache/huggingface/hub": (11, 0)})
        self.assertEqual(caches["/home/me/work"]["command"], "")
        self.assertIn("conda clean --all", caches.pop("/home/me/miniforge3/pkgs")["command"])
        self.exits(self.pc.on_windows("disk"), 0, "4 TB", "at most", pip, "Another 11 MB is shared",
                   "You have named this folder", "wslcuda disk compact --distro Ubuntu --restart")
        self.exits(self.pc.shell("set -e\n" + "\n".join(c["command"] for c in caches.values())), 0)
        self.assertEqual([name for name in mine + cached if self.distro.path(name).exists()],
                         list(mine))

    def test_this_terminals_variables_count_also_without_windows(self):
        self.fill("/home/me/hf/hub/models--a/1")
        for name in ("datasets/mine", "http/1"):
            self.distro.write(f"/home/me/hf/{name}", "x")
        caches = self.caches(self.pc.in_distro(
            "disk", "--json", env=dict.fromkeys(("HF_HOME", "PIP_CACHE_DIR"), "/home/me/hf")))
        self.assertEqual({path: cache["command"] for path, cache in caches.items()},
                         {"/home/me/hf/hub": "rm -r /home/me/hf/hub/models--*",
                          "/home/me/hf": "pip cache purge --cache-dir /home/me/hf",
                          "/home/me/hf/datasets": ""})
        self.distro.write("/etc/wsl.conf", "[interop]\nenabled=false\n")
        self.exits(self.pc.in_distro("disk", env={"HF_HOME": "/home/me/hf"}), 0, "hf/hub",
                   "Only Windows can tell")
        self.exits(self.pc.in_distro(*COMPACT), 3, "wslcuda.exe disk compact --distro=Ubuntu")

    def test_it_starts_no_distro_but_the_chosen_one(self):
        other, docker, busy = map(self.pc.add_distro, ("Debian", "docker-desktop", "New"))
        self.status()
        other.running = docker.running = busy.running = False
        busy.state = 3
        data = self.windows.profile / "AppData/Local/Docker/wsl/disk/docker_data.vhdx"
        data.parent.mkdir(parents=True)
        data.write_bytes(b"vhdxfile")
        text = self.exits(self.pc.on_windows("disk"), 0, "wslcuda disk --distro Debian",
                          "Never delete", "being installed", "docker-desktop belongs to").text
        self.assertNotIn("unused", text)
        rows = {row["name"]: row for row in self.pc.in_distro("disk", "--json").json["distros"]}
        self.assertEqual(rows["Ubuntu"]["reclaimable_bytes"], DISK - rows["Ubuntu"]["used_bytes"])
        self.assertTrue(rows["Debian"]["used_at"] and rows["Debian"]["used_bytes"])
        self.assertEqual((rows["Debian"]["caches"], rows["docker-desktop"]["used_bytes"]),
                         (None, None))
        for name in ("docker-desktop", "New"):
            self.exits(self.pc.on_windows("disk", "--distro", name), 0)
        self.assertFalse(other.running or docker.running or busy.running)
        row, = self.pc.in_distro("disk", "--distro", "debian", "--json").json["distros"]
        self.assertEqual((row["name"], row["caches"], other.running), ("Debian", [], True))
        self.exits(self.pc.on_windows("disk", "--distro", "Arch"), 2, "no distro named")
        self.exits(self.pc.on_windows("disk", "compcat"), 2, 'Did you mean "disk compact"')


class SurveyWithUv(DiskTest):
    NEEDS = ("uv",)

    def test_uv_is_asked_where_its_cache_is_and_clears_it(self):
        give_uv(self.distro)
        self.distro.write("/home/me/.config/uv/uv.toml",
                          'offline = true\ncache-dir = "/home/me/big/store"\n')
        self.fill("/home/me/big/store/archive-v0/1")
        cache = self.caches(self.pc.on_windows("disk", "--json"))["/home/me/big/store"]
        self.assertEqual(cache["command"], "uv cache clean")
        self.exits(self.pc.shell(cache["command"]), 0)
        self.assertFalse(self.distro.path("/home/me/big/store/archive-v0").exists())


class OwnFiles(MirrorTest):
    def test_downloads_and_an_uninstalled_toolkit_are_listed(self):
        self.exits(self.install("cuda=12.6"), 0)
        self.exits(self.pc.in_distro("uninstall", "cuda=12.6", "--yes"), 0)
        caches = {cache["owner"]: cache
                  for cache in self.pc.on_windows("disk", "--json").json["distros"][0]["caches"]}
        self.assertEqual((caches["wslcuda"]["command"], caches["wslcuda"]["on_windows_drive"]),
                         ("wslcuda cache clean", True))
        self.assertIn("rm -r /home/me/.local/.cuda-12.6.", caches["Kept for undo"]["command"])
        self.assertIn("uninstall", caches["Kept for undo"]["caution"])


class Compacting(DiskTest):
    def test_it_previews_asks_and_tells_the_measured_gain(self):
        self.exits(self.pc.on_windows("disk", "compact", "--yes"), 2, "--restart",
                   "wslcuda backup --distro Ubuntu", "every program in: Ubuntu")
        self.exits(self.pc.on_windows("disk", "compact", "--restart"), 2, "--yes")
        self.exits(self.pc.on_windows("compact-now", "Ubuntu"), 2, "--restart")
        preview = self.exits(self.pc.in_distro(*COMPACT, "--dry-run", "--json"), 0).json
        self.assertEqual((preview["changed"], len(preview["steps"])), (False, 3))
        self.nothing_was_stopped()
        self.assertFalse(self.distro.path("/tmp/trimmed").exists())

        outcome = self.exits(self.pc.on_windows(*COMPACT, "--json"), 0, "3 TB came back").json
        self.assertEqual((outcome["changed"], outcome["compaction"]["gained_bytes"]),
                         (True, DISK * 3 // 4))
        self.assertEqual(self.distro.path("/tmp/trimmed").read_text(), "0 /\n")
        self.assertEqual([call[-1] for call in self.pc.wsl_calls[-3:]],
                         ["--shutdown", "--compact", "exit"])
        self.assertTrue(self.distro.running)

        self.pc.wsl_ignores = "--compact"
        self.distro.remove("/sbin/fstrim")
        self.exits(self.pc.on_windows(*COMPACT), 0, "Nothing came back", "without the trim")

    def test_an_older_wsl_leaves_it_to_windows(self):
        self.pc.wsl_compacts = False
        env = self.enterContext(self.windows.virtual_disk_service())
        self.exits(self.pc.on_windows(*COMPACT, env=env), 0, "from 4 TB to 2 TB", "started again")
        self.windows.services = self.windows.services - {"WSLService"} | {"LxssManager"}
        self.pc.wsl_knows_utf8, self.pc.wsl_calls = False, []
        self.exits(self.pc.on_windows(*COMPACT, env=env), 0, "from 2 TB to 1 TB")
        self.assertNotIn("--manage", sum(self.pc.wsl_calls, []))
        self.distro.disk.write_bytes(b"sparse")
        self.exits(self.pc.on_windows(*COMPACT, env=env), 3, "not compacted", "sparse")
        self.assertTrue(self.distro.running)

    def test_it_finishes_though_the_stop_ends_whoever_asked(self):
        self.pc.add_distro("Debian")
        self.pc.distros.reverse()  # the first is the default
        result = self.pc.in_distro(*COMPACT)
        self.assertIn("This terminal ends with WSL", result.text)
        self.assertNotIn("came back", result.text)
        record = self.windows.home / "compaction.json"
        deadline = time.monotonic() + 60
        while '"is_over": true' not in record.read_text() and time.monotonic() < deadline:
            time.sleep(0.05)
        self.assertEqual((self.distro.disk.stat().st_size, self.distro.running), (DISK // 4, True))
        self.exits(self.pc.in_distro("disk"), 0, "The last compaction", "3 TB came back")

    def test_what_a_stop_would_harm_is_named_and_nothing_is_stopped(self):
        other = self.pc.add_distro("Debian")
        other.activity = "Exporting"
        self.exits(self.pc.on_windows(*COMPACT), 3, 'Debian as "Exporting"')
        other.activity, other.version = None, 1
        self.exits(self.pc.on_windows(*COMPACT, "-d", "Debian"), 2, "WSL1")
        for error, cause in (("E_ILLEGAL_STATE_CHANGE", "exported"), ("E_FAIL", "does not start")):
            self.distro.start_error = f"Wsl/Service/{error}"
            self.exits(self.pc.on_windows(*COMPACT), 3, cause)
        self.distro.start_error = None
        self.distro.write("/proc/mounts", self.distro.path("/proc/mounts").read_text().replace(
            "ext4 rw", "ext4 ro"))
        self.exits(self.pc.on_windows(*COMPACT), 3, "read-only")
        self.nothing_was_stopped()

    def test_no_start_of_its_own_lets_wsl_format_a_file_as_swap(self):
        (self.windows.c / "pc/mine.vhdx").write_bytes(b"vhdxfile")
        for path, cause in (("mine", "could format"), (r"Ubuntu\\ext4", "config unset swapFile")):
            self.pc.wslconfig(f"[wsl2]\nswapFile=C:\\\\pc\\\\{path}.vhdx\n", edited_since_boot=True)
            self.exits(self.pc.on_windows(*COMPACT), 3, cause)
        self.exits(self.pc.on_windows("disk"), 0, "4 TB", "could format a disk")
        self.assertEqual(self.pc.wsl_calls, [])

    def test_a_disk_in_use_and_a_distro_that_does_not_return(self):
        self.exits(self.pc.on_windows("config", "set", "wslcuda.probeTimeout=2"), 0)
        with self.held_open(r"C:\pc\Ubuntu\ext4.vhdx"):
            self.exits(self.pc.on_windows(*COMPACT), 3, "still in use")
        self.assertEqual((self.distro.disk.stat().st_size, self.distro.running), (DISK, True))
        stop = self.pc.shut_down

        def stop_for_good():
            stop()
            self.distro.start_error = "Wsl/Service/E_FAIL"
        self.pc.shut_down = stop_for_good
        self.exits(self.pc.on_windows(*COMPACT), 1, "does not start now", "Do not reinstall")

    def test_on_a_drive_that_is_nearly_full_the_distro_is_not_started(self):
        folder = self.distro.disk.parent
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=100M", "tmpfs", folder], check=True)
        self.addCleanup(subprocess.run, ["umount", "--lazy", folder])
        self.distro.disk.write_bytes(bytes(40 * MIB))
        self.distro.running = False
        self.finds(self.status(), "host.disk", "fail", "wslcuda disk")
        self.exits(self.pc.on_windows("disk"), 0, "40 MB", "nearly full")
        self.exits(self.pc.on_windows(*COMPACT), 1, "30 MB came back", "starts is untried")
        self.assertNotIn("--exec", sum(self.pc.wsl_calls, []))

    def test_no_distro_is_started_while_one_runs(self):
        self.windows.home.mkdir(parents=True)
        (self.windows.home / "compaction.lock").touch()
        with self.held_open(r"AppData\Local\wslcuda\compaction.lock"):
            self.exits(self.pc.on_windows("disk"), 0, "A compaction is running")
            self.exits(self.pc.on_windows(*COMPACT), 3, "running already")
            self.assertIn("being compacted", self.pc.on_windows("status").text)
            self.exits(self.pc.on_windows("install", "cuda", "--dry-run"), 3, "being compacted")
        self.assertNotIn("--exec", sum(self.pc.wsl_calls, []))
