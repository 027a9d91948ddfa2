"""Downloads on a bad line, from a bad mirror, and their cache."""

import os
import signal
import socket
import subprocess
from pathlib import Path

from sim.mirror import cudnn_files, toolkit_parts
from sim.tls import self_signed

from .changes import MirrorTest


class BadLines(MirrorTest):
    def be_impatient(self):
        self.exits(self.pc.in_distro("config", "set", "wslcuda.stallTimeout=1", "--yes"), 0)

    def test_a_short_outage_is_waited_out(self):
        self.mirror.faults = {"libcublas": ["busy"] * 4}
        self.exits(self.install("cuda=12.6"), 0, "Waiting for it")

    def test_the_certificate_variables_of_curl_count(self):
        context, certificate = self_signed()
        self.mirror.socket = context.wrap_socket(self.mirror.socket, server_side=True)
        self.mirror.url = self.mirror.url.replace("http:", "https:")
        self.distro.write("/home/me/ca.pem", certificate)
        self.exits(self.install("cuda=12.6"), 3, "CURL_CA_BUNDLE")
        self.exits(self.install("cuda=12.6", env={"SSL_CERT_FILE": "/gone.pem"}), 3,
                   "/gone.pem count, since SSL_CERT_FILE")
        self.exits(self.install("cuda=12.6", "--minimal", env={
            "CURL_CA_BUNDLE": "/home/me/ca.pem", "SSL_CERT_FILE": "/gone.pem"}), 0)
        self.exits(self.install("cuda=12.6", env={"SSL_CERT_FILE": "/home/me/ca.pem"}), 0)
        self.assertTrue(self.has("lib64/libcublas.so.12"))

    def test_a_cut_or_stalled_download_goes_on_where_it_stopped(self):
        self.be_impatient()
        self.mirror.faults = {"libcublas": ["cut", "busy", "stall", "cut"]}
        self.exits(self.install("cuda=12.6"), 0)
        starts = self.mirror.starts_of("libcublas")
        self.assertTrue(0 == starts[0] < starts[1] == starts[2] < starts[3] < starts[4], starts)

    def test_a_server_that_ignores_ranges(self):
        self.mirror.faults = {"libcublas": ["cut", "whole"]}
        self.exits(self.install("cuda=12.6"), 0)
        self.assertEqual(len(self.mirror.starts_of("libcublas")), 2)

    def test_each_fault_is_named_and_leaves_the_earlier_install(self):
        self.be_impatient()
        self.exits(self.install("cuda=12.6", "--minimal"), 0)
        before = self.snapshot()
        for faults, cause in [(["flipped"], "SHA-256"), (["page"], "web page"),
                              (["busy"] * 9, "error 503")]:
            with self.subTest(cause):
                self.mirror.faults = {"libcublas": faults}
                self.exits(self.install("cuda=12.6"), 3, "libcublas", cause)
                self.assertEqual(self.snapshot(), before)
        self.mirror.faults = {}
        self.exits(self.install("cuda=12.6"), 0)
        self.assertTrue(self.has("lib64/libcublas.so.12"))

    def test_a_web_page_is_not_kept_as_the_manifest(self):
        self.mirror.faults = {"12.6.3.json": ["page"]}
        self.exits(self.install("cuda=12.6"), 3, "manifest", "web page")
        self.exits(self.install("cuda=12.6"), 0)

    def test_ctrl_c_and_a_kill_lose_nothing_that_was_fetched(self):
        before = self.snapshot()
        self.pc.in_distro("--version")
        for number in (signal.SIGINT, signal.SIGKILL):
            self.mirror.faults = {"libcublas": ["stall"]}
            self.mirror.has_stalled.clear()
            fetched = self.fetched()
            process = self.distro.start(
                ["wslcuda", "install", "cuda=12.6", "--yes", "--mirror", self.mirror.url],
                stdin=subprocess.DEVNULL, stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
            self.assertTrue(self.mirror.has_stalled.wait(60))
            while self.fetched() == fetched and process.poll() is None:
                os.sched_yield()
            os.killpg(process.pid, number)
            said = process.communicate()[0].decode()
            self.assertFalse(self.has(""))
            if number == signal.SIGINT:
                self.assertIn("Run the command again", said)
                self.assertEqual(self.snapshot(), before)
        self.exits(self.install("cuda=12.6"), 0)
        self.assertGreater(self.mirror.starts_of("libcublas")[-1], 0)
        self.undo()
        self.assertEqual(self.snapshot(), before)

    def fetched(self):
        return sum(part.stat().st_size for part in self.windows.home.rglob("libcublas*.part"))

    def test_a_full_disk(self):
        small = self.distro.path("/small")
        small.mkdir()
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=400k,mode=777", "none", small],
                       check=True)
        self.addCleanup(subprocess.run, ["umount", small])
        parts = toolkit_parts("12.6")
        parts["libcublas"]["lib/zeros"] = bytes(1 << 20)
        self.mirror.publish("cuda", "12.6.3", parts)
        self.exits(self.install("cuda=12.6", "--prefix", "/small/cuda"), 3, "libcublas",
                   "disk filled up", "Nothing was installed")
        self.assertEqual(list(small.iterdir()), [])
        (small / "ballast").write_bytes(bytes(350 << 10))
        self.exits(self.install("cuda=12.6", "--prefix", "/small/cuda"), 3, "free, and needs")

    def test_the_proxy_is_used_and_one_on_loopback_is_explained(self):
        self.be_impatient()
        with socket.socket() as deaf:
            deaf.bind(("127.0.0.1", 0))
            proxy = f"http://me:s3cret@127.0.0.1:{deaf.getsockname()[1]}"
            result = self.exits(self.install("cuda=12.6", env={"http_proxy": proxy}), 3, "mirrored")
        self.assertNotIn("s3cret", result.text)
        self.exits(self.install("cuda=12.6", env={"http_proxy": self.mirror.url}), 0)
        self.assertTrue(all(path.startswith("http://") for path, _ in self.mirror.requests))

    def test_a_terminal_gets_a_progress_bar(self):
        code, screen = self.in_terminal("install", "cuda=12.6", "--mirror", self.mirror.url,
                                        typed="y\n")
        self.assertEqual(code, 0, screen)
        self.assertIn("/3 unpacked", screen)

    def test_a_missing_tool_is_named_with_its_package(self):
        self.distro.remove("/usr/bin/xz")
        self.exits(self.install("cuda=12.6"), 3, "xz-utils")
        self.distro.remove(*(path.relative_to(self.distro.root).as_posix()
                             for path in self.distro.root.rglob("libcurl*")))
        self.exits(self.install("cuda=12.5"), 3, "libcurl", "install curl")


class BadMirrors(MirrorTest):
    def test_nothing_leaves_the_folder(self):
        before = self.snapshot()
        for files in ({"../../../../escaped": "x"}, {"!/home/me/escaped": "x"},
                      {"lib": Path("/home/me"), "lib/escaped": "x"},
                      {"up": Path("../../../.."), "up/escaped": "x"}, {"etc": Path("/etc")},
                      {".wslcuda/record.json": "{}"}):
            with self.subTest(files):
                self.mirror.publish("cuda", "12.6.3", toolkit_parts("12.6") | {"libcublas": files})
                self.exits(self.pc.in_distro("cache", "clean", "--yes"), 0)
                self.exits(self.install("cuda=12.6"), 3, "libcublas", "Nothing was installed")
                self.assertEqual(self.snapshot(), before)

    def test_a_manifest_that_leaves_the_cache(self):
        self.manifest["cuda_nvcc"]["linux-x86_64"]["relative_path"] = "a/../../../x.tar.xz"
        self.mirror.put_manifest("cuda", "12.6.3", self.manifest)
        self.exits(self.install("cuda=12.6"), 3, "no plain path")
        self.assertEqual(self.mirror.starts_of(".tar"), [])


class Cache(MirrorTest):
    def test_offline_works_after_a_reinstall(self):
        self.mirror.publish("cudnn", "9.5.1", {"cudnn": cudnn_files("9.5.1")}, "cuda12")
        self.exits(self.install("cuda=12.6", "--offline"), 3, "not in the cache")
        self.exits(self.install("cuda=12.6", "cudnn=9.5"), 0)
        self.reinstall()
        self.mirror.requests.clear()
        self.exits(self.install("cuda=12.6", "cudnn", "--offline"), 0)
        self.assertEqual(self.mirror.requests, [])
        self.assertTrue(self.has("lib64/libcudnn.so.9"))

    def test_a_damaged_archive_in_the_cache_is_fetched_again(self):
        self.exits(self.install("cuda=12.6"), 0)
        self.undo()
        next(self.windows.home.rglob("libcublas*.xz")).write_bytes(b"rot")
        self.exits(self.install("cuda=12.6"), 0)
        self.assertEqual(len(self.mirror.starts_of("libcublas")), 2)
        self.assertEqual(len(self.mirror.starts_of("cuda_nvcc")), 1)

    def test_list_move_and_clean_from_either_side(self):
        self.exits(self.pc.on_windows("config", "set", f"wslcuda.mirror={self.mirror.url}"), 0)
        self.exits(self.pc.in_distro("install", "cuda=12.6", "--yes"), 0)
        listed = self.pc.on_windows("cache", "list", "--json").json
        self.assertEqual(len(listed["files"]), 4)
        self.exits(self.pc.on_windows("cache", "move", r"C:\pc\big disk", "--yes"), 0)
        moved = self.pc.in_distro("cache", "list", "--json").json
        self.assertEqual((moved["path"], moved["files"]), ("/mnt/c/pc/big disk", listed["files"]))
        self.exits(self.pc.on_windows("undo", "--yes"), 0)
        self.assertEqual(self.pc.in_distro("cache", "list", "--json").json, listed)
        mine = self.windows.home / "cache/cuda/notes.txt"
        mine.write_text("mine")
        self.exits(self.pc.in_distro("cache", "clean"), 2)
        self.exits(self.pc.in_distro("cache", "clean", "--yes"), 0)
        self.assertEqual(list(mine.parent.iterdir()), [mine])
