"""The cache in a folder that holds files of the user's too."""

import os
import shutil
import subprocess
from pathlib import PurePath

from .changes import MirrorTest


class OwnDownloads(MirrorTest):
    def setUp(self):
        super().setUp()
        self.folder = self.distro.path("/home/me/dl/cuda")
        self.served = {PurePath(path).name: data for path, data in self.mirror.files.items()}
        self.nvcc, self.cublas = (next(name for name in self.served if name.startswith(start))
                                  for start in ("cuda_nvcc", "libcublas"))
        self.exits(self.pc.in_distro("config", "set", "wslcuda.cache=/home/me/dl"), 0)

    def put(self, files, folder="/home/me/dl"):
        for name, data in files.items():
            self.distro.write(f"{folder}/cuda/{name}", data)
        subprocess.run(["chown", "-R", "1000:1000", self.distro.path(folder)], check=True)

    def there(self):
        return {path.name: path.is_dir() or path.read_bytes() for path in self.folder.iterdir()}

    def cache(self, *args, code=0):
        return self.exits(self.pc.in_distro("cache", *args), code)

    def listed(self):
        return {PurePath(file["path"]).name for file in self.cache("list", "--json").json["files"]}

    def test_files_with_nvidias_names_outlive_install_move_undo_and_clean(self):
        runtime = next(name for name in self.served if name.startswith("cuda_cudart"))
        mine = {self.nvcc: b"my own build", self.cublas: self.served[self.cublas],
                f"{runtime}.part": b"my browser's", "redistrib_12.6.3.json": b"my notes"}
        self.put(mine)
        self.assertEqual(self.listed(), set())
        self.exits(self.install("cuda=12.6"), 0)
        self.assertEqual(self.mirror.starts_of("libcublas"), [])
        downloads = {f"wslcuda-{name}" for name in (self.nvcc, runtime, "redistrib_12.6.3.json")}
        self.assertEqual(self.listed(), downloads)
        self.undo()
        self.exits(self.install("cuda=12.6", "--offline"), 0)
        self.cache("move", "/mnt/c/pc/big", "--yes")
        self.assertEqual((self.there(), self.listed()), (mine, downloads))
        self.undo()
        self.assertEqual(self.listed(), downloads)
        self.cache("clean", "--yes")
        self.assertEqual(self.there(), mine)

    def test_what_the_user_fetched_by_hand_after_a_failed_download_stays(self):
        self.exits(self.pc.in_distro("config", "set", "wslcuda.stallTimeout=1", "--yes"), 0)
        self.mirror.faults["libcublas"] = ["busy"] * 9
        self.exits(self.install("cuda=12.6"), 3)
        self.put({self.cublas: self.served[self.cublas]})
        self.exits(self.install("cuda=12.6"), 0)
        self.cache("clean", "--yes")
        self.assertEqual(list(self.there()), [self.cublas])

    def test_a_cache_without_marks_is_used_moved_and_cleaned(self):
        self.put(self.served)
        self.exits(self.install("cuda=12.6", "--offline"), 0)
        self.assertEqual(self.listed(), set(self.served))
        self.cache("move", "/home/me/big", "--yes")
        self.assertEqual((self.listed(), self.folder.exists()), (set(self.served), False))
        self.undo()
        shutil.rmtree(self.folder / ".downloaded")
        same_size = bytes(len(self.served[self.nvcc]))
        self.put({self.nvcc: same_size})
        os.utime(self.folder / self.cublas, (0, 0))
        self.cache("clean", "--yes")
        self.assertEqual(self.there(),
                         {self.nvcc: same_size, self.cublas: self.served[self.cublas]})

    def test_a_mark_of_the_first_format_holds_until_the_file_changes(self):
        self.put({"a.tar.xz": b"12345", ".downloaded/a.tar.xz.mark": b"5 1700000000\n"})
        for time, listed in ((1700000000, {"a.tar.xz"}), (1700000001, set())):
            os.utime(self.folder / "a.tar.xz", (time, time))
            self.assertEqual(self.listed(), listed)

    def test_a_move_overwrites_nothing_and_its_undo_neither(self):
        self.exits(self.install("cuda=12.6"), 0)
        self.put({self.nvcc: b"mine"}, "/home/me/other")
        self.assertIn("same name", self.cache("move", "/home/me/other", "--yes", code=2).text)
        self.cache("move", "/home/me/big", "--yes")
        self.put({self.nvcc: b"mine"})
        self.undo()
        self.assertEqual(self.there()[self.nvcc], b"mine")
        self.assertTrue(self.distro.path(f"/home/me/big/cuda/{self.nvcc}").exists())

    def test_only_wslcudas_own_working_files_are_pruned_from_the_home(self):
        self.status()
        facts = self.windows.home / "facts"
        for name in ("notes.tmp", "host.json.0123abcd.tmp"):
            (facts / name).write_text("x")
            os.utime(facts / name, (0, 86400))
        self.status()
        self.assertEqual([path.name for path in facts.glob("*.tmp")], ["notes.tmp"])
