"""install, use, list and uninstall of a toolkit for Windows itself."""

import signal
import subprocess
import time
import unittest.mock
import zipfile
from pathlib import Path

from sim.mirror import Mirror, pack_zip, windows_cudnn_files, windows_toolkit_parts
from sim.pc import Result
from sim.variables import BINARY, EXPANDED, MACHINE, TEXT, Variables

from .case import PCTest

OWN_PATH = r"%USERPROFILE%\tools;;C:\王;"


class WindowsToolkit(PCTest):
    def setUp(self):
        super().setUp()
        self.pc.make_bare()
        self.mirror = Mirror()
        self.addCleanup(self.mirror.close)
        self.pc.keep_to_loopback(self.mirror.url)
        self.publish("cuda", "12.6.3", windows_toolkit_parts("12.6"))
        self.variables = Variables(self.windows)
        self.addCleanup(self.variables.restore)
        self.toolkits = self.windows.home / "toolkits"
        self.root = self.toolkits / "cuda-12.6"

    def publish(self, product, label, parts, variant=None):
        self.mirror.publish(product, label, parts, variant, "windows")

    def publish_cudnn(self, version, *dll):
        self.publish("cudnn", version, {"cudnn": windows_cudnn_files(version, *dll)}, "cuda12")

    def change(self, *words):
        return self.pc.on_windows(*words, "--os", "windows", "--yes")

    def undo(self, code=0, *parts):
        return self.exits(self.pc.on_windows("undo", "--yes"), code, *parts)

    def spelt(self, path):
        return "C:\\" + str(path.relative_to(self.windows.c)).replace("/", "\\")

    def entries(self, root):
        return rf"{self.spelt(root)}\bin\x64;{self.spelt(root)}\bin"

    def files(self):
        return {path: hash(path.read_bytes())
                for path in self.toolkits.rglob("*") if path.is_file()}

    def test_lost_programs_are_named_and_the_advice_brings_them_back(self):
        self.exits(self.change("install", "cuda=12.6"), 0)
        whole = self.files().keys()
        for name in ("nvcc.exe", "cudart64_12.dll"):
            next(self.root.rglob(name)).unlink()
        self.exits(self.pc.on_windows("status", "--os", "windows", "--strict"), 1, "has lost",
                   "nvcc.exe", "cudart64_12.dll", "install cuda=12.6 --prefix")
        self.exits(self.change("install", "cuda=12.6", "--prefix", self.spelt(self.root)), 0)
        self.assertLessEqual(whole, self.files().keys())
        self.exits(self.pc.on_windows("status", "--os", "windows", "--strict"), 0)

    def test_two_toolkits_side_by_side_and_back(self):
        self.variables.set(Path=(EXPANDED, OWN_PATH))
        self.publish("cuda", "13.0.2", windows_toolkit_parts("13.0"))
        self.publish_cudnn("9.5.1")
        self.exits(self.change("install", "cuda=12.6", "--dry-run"), 0,
                   f"+ {self.spelt(self.root)}")
        self.assertEqual((self.mirror.requests, self.toolkits.exists()), ([], False))
        self.exits(self.change("install", "cuda=12.6", "cudnn=9.5"), 0, "Visual Studio 2022",
                   "winget install", "Done.")
        for name in ("lib/x64/cudnn.lib", "share/licenses/cuda_nvcc/LICENSE"):
            self.assertTrue((self.root / name).exists(), name)
        newer = self.toolkits / "cuda-13.0"
        result = self.exits(self.change("install", "cuda=13.0", "--minimal", "--json"), 0)
        self.assertEqual(result.json["steps"][-1]["path"], r"HKEY_CURRENT_USER\Environment\Path")
        self.assertEqual([path.name for path in newer.rglob("*.dll")], ["cudart64_13.dll"])
        self.exits(self.change("use", "cuda=12.6"), 0, "- " + self.spelt(newer))
        chosen = self.variables.read()
        self.assertEqual(chosen, self.variables.original | {
            "Path": (EXPANDED, f"{self.entries(self.root)};{OWN_PATH}"),
            "CUDA_PATH": (TEXT, self.spelt(self.root)),
            "CUDA_PATH_V12_6": (TEXT, self.spelt(self.root)),
            "CUDA_PATH_V13_0": (TEXT, self.spelt(newer))})
        listed = self.pc.on_windows("list", "--os", "windows", "--json").json
        self.assertEqual(sorted((each["version"], each["by_wslcuda"], each.get("in_use"))
                                for each in listed["toolkits"] + listed["add_ons"]),
                         [("12.6", True, True), ("13.0", True, False), ("9.5.1", True, None)])

        self.exits(self.change("uninstall", "cuda=12.6"), 0, "Remove-Item")
        self.assertEqual(self.variables.read(), self.variables.original | {
            "Path": (EXPANDED, OWN_PATH), "CUDA_PATH_V13_0": chosen["CUDA_PATH_V13_0"]})
        self.undo()
        self.assertEqual(self.variables.read(), chosen)
        self.variables.set(Path=(EXPANDED, rf"C:\first;{chosen['Path'][1]}C:\last"))
        for _ in range(3):
            self.undo()
        self.assertEqual(self.variables.read(), self.variables.original | {
            "Path": (EXPANDED, rf"C:\first;{OWN_PATH}C:\last")})
        self.assertEqual((self.toolkits.exists(), self.pc.wsl_calls), (False, []))

        self.mirror.requests.clear()
        self.exits(self.change("install", "cuda=12.6", "--offline"), 0)
        self.assertEqual(self.mirror.requests, [])
        self.exits(self.pc.on_windows("cache", "list", "--os", "windows"), 0, "-archive.zip")
        self.exits(self.change("cache", "clean"), 0)
        self.assertEqual(list(self.windows.home.rglob("*.zip")), [])

    def test_an_own_cuda_path_is_judged_and_comes_back_as_it_was(self):
        self.variables.set(CUDA_PATH=(EXPANDED, r"%SystemDrive%\gone"))
        before = self.variables.read()
        self.finds(self.status("--os", "windows"), "host.toolkit", "warn", r"C:\gone, which is not")
        self.exits(self.change("install", "cuda=12.6"), 0)
        self.exits(self.change("uninstall", "cuda"), 0)
        self.undo()
        self.undo()
        self.assertEqual(self.variables.read(), before)

    def test_beside_a_toolkit_of_nvidias_installer(self):
        foreign = self.windows.c / "Program Files/NVIDIA GPU Computing Toolkit/CUDA/v12.6"
        for files in windows_toolkit_parts("12.6").values():
            for name in (name for name in files if name[-1] != "/"):
                (foreign / name).parent.mkdir(parents=True, exist_ok=True)
                (foreign / name).write_text(str(files[name]))
        machine = Variables(self.windows, MACHINE)
        self.addCleanup(machine.restore)
        kind, path = machine.original["PATH"]
        machine.set(PATH=(kind, rf"{self.spelt(foreign)}\bin;{path}"),
                    CUDA_PATH=(TEXT, self.spelt(foreign)))
        name = "cudnn-windows-x86_64-9.5.1.17_cuda12-archive"
        (self.windows.profile / f"{name}.zip").write_bytes(
            pack_zip(name, windows_cudnn_files("9.5.1")))
        self.exits(self.change("install", "--from", f"{name}.zip"), 0, "Done.")
        self.assertEqual(self.variables.read(), self.variables.original | {
            "Path": (EXPANDED, self.entries(self.toolkits / "cudnn-for-12.6"))})
        self.exits(self.change("uninstall", "cudnn"), 0)
        self.assertEqual(self.variables.read(), self.variables.original)

        result = self.exits(self.change("install", "cuda=12.6"), 1, "the machine's PATH",
                            rf"{self.spelt(foreign)}\bin\nvcc.exe", "$env:Path", "stands")
        self.assertNotIn("Done", result.text)
        self.assertEqual(self.variables.read()["CUDA_PATH"], (TEXT, self.spelt(self.root)))

    def test_a_dll_in_use_is_named_and_nothing_is_replaced(self):
        self.publish_cudnn("9.4.0", self.pc.workshop.windows_double("driver.dll").read_bytes())
        self.publish_cudnn("9.5.1")
        self.exits(self.change("install", "cuda=12.6", "cudnn=9.4"), 0)
        before = self.files(), self.variables.read()
        dll = self.spelt(self.root / "bin/cudnn64_9.dll")
        with self.held_open(dll, "load"):
            for words in (["install", "cudnn=9.5"], ["uninstall", "cuda"]):
                self.exits(self.change(*words), 3, f"A program is using {dll}")
            self.undo(3, f"A program is using {dll}")
        self.assertEqual((self.files(), self.variables.read()), before)
        self.exits(self.change("install", "cudnn=9.5"), 0)
        self.assertEqual((self.root / "bin/cudnn64_9.dll").read_text(), "MZ")
        self.undo()
        self.assertEqual(self.files(), before[0])

    def test_for_one_environment_with_visual_studio_and_an_old_cudnn(self):
        self.publish("cuda", "11.8.0", windows_toolkit_parts("11.8"))
        self.publish("cudnn", "8.6.0", {"cudnn": windows_cudnn_files("8.6.0")}, "cuda11")
        site = self.windows.c / "ml/Lib/site-packages"
        for folder in (site, self.windows.c / "ml/conda-meta", self.windows.c / "Program Files"
                       / "Microsoft Visual Studio/2019/Community/VC/Tools/MSVC/14.29.30133"):
            folder.mkdir(parents=True)
        (self.windows.c / "ml/python.exe").write_text("MZ")
        result = self.exits(self.change("install", "cuda=11.8", "cudnn=8.6", "--env", r"C:\ml"), 0,
                            "needs zlibwapi.dll", "install cudnn=8 --os windows")
        self.assertNotIn("winget", result.text)
        self.assertIn(r"cuda-11.8\\bin", (site / "wslcuda.pth").read_text())
        self.assertEqual(self.variables.read(), self.variables.original)
        self.exits(self.change("uninstall", "cuda"), 0)
        self.assertEqual(list(site.iterdir()), [])

    def test_what_has_no_sense_there_is_refused(self):
        (self.windows.profile / "cudnn.tar.xz").write_bytes(b"\xfd7zXZ")
        for words, cause in [(["cuda", "--system"], "for you alone"), (["nccl"], "no build"),
                             (["cuda=11.2"], "no zips"), (["--from", "cudnn.tar.xz"], "no zip"),
                             (["cuda=12.6", "--prefix", r"C:\a;b"], "semicolon"),
                             (["cuda=12.6", "--prefix", r"Q:\a"], "not there")]:
            self.exits(self.change("install", *words), 2, cause)
        for path, cause in [((BINARY, "x"), "no plain text"), ((TEXT, "x" * 32700), "32766")]:
            self.variables.write(self.variables.original | {"Path": path})
            self.exits(self.change("install", "cuda=12.6"), 2, cause)
        self.assertEqual(self.mirror.starts_of(".zip"), [])

    def test_a_bad_zip_or_a_full_disk_installs_nothing(self):
        whole = pack_zip("top", windows_cudnn_files("9.5.1", "MZ" * 99))
        damaged = bytearray(whole)
        damaged[whole.index(b"cudnn64_9.dll") + len("cudnn64_9.dll") + 3] ^= 1
        small = self.windows.c / "small"
        small.mkdir()
        subprocess.run(["mount", "-t", "tmpfs", "-o", "size=400k", "none", small], check=True)
        self.addCleanup(subprocess.run, ["umount", "-l", small])
        for number, (content, cause) in enumerate([
                ({r"..\..\..\..\out": ""}, "leave its folder"), ({"bin/NUL.dll": ""}, "no name"),
                ({"bin/a": Path("b")}, "a link"), (bytes(damaged), "no whole zip"),
                ({"bin/zeros": bytes(1 << 20)}, "disk filled up")]):
            parts = windows_toolkit_parts("12.6") | {"cuda_cudart": content}
            self.publish("cuda", f"12.6.{number}", parts)
            self.exits(self.change("install", f"cuda=12.6.{number}", "--minimal", "--prefix",
                                   r"C:\small\cuda"), 3, "cuda_cudart", cause,
                       "Nothing was installed")
            self.assertEqual(list(small.iterdir()), [])
        self.assertEqual(self.variables.read(), self.variables.original)

    def test_it_goes_on_after_ctrl_c_and_a_cut_with_zip64_and_long_paths(self):
        deep = "include/" + "/".join(["王" + "d" * 60] * 5) + "/a.h"
        with unittest.mock.patch.object(zipfile, "ZIP64_LIMIT", 1):
            large = pack_zip("top", {deep: "deep"}, zip64=True)
        self.publish("cuda", "12.6.3", windows_toolkit_parts("12.6") | {"cuda_cccl": large})
        self.mirror.faults["libcublas"] = ["stall", "cut"]

        def interrupted(**streams):
            process = self.pc.start_on_windows("install", "cuda=12.6", "--os", "windows", "--yes",
                                               **streams)
            while process.poll() is None and not any(
                    part.stat().st_size for part in self.windows.home.rglob("libcublas*.part")):
                time.sleep(0.02)
            process.send_signal(signal.SIGINT)
            return process
        self.exits(Result(interrupted), 3, "Interrupted", "Nothing was installed")
        self.assertEqual(list(self.windows.home.rglob("nvcc.exe")), [])
        self.exits(self.change("install", "cuda=12.6"), 0)
        first, second, third = self.mirror.starts_of("libcublas")
        self.assertTrue(first == 0 < second < third)
        self.assertEqual((self.root / deep).read_text(), "deep")
        self.undo()
        self.assertFalse(self.toolkits.exists())
