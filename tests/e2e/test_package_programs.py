"""The released programs: their hardening, their glibc, their resources and their window."""

import re
import shutil
import struct
import subprocess
import threading
from pathlib import Path

from sim.pc import STUCK_AFTER_SECONDS, Result

from .packages import PackageTest, built, cmake_setting, package, run, scratch, version

ICON, ICON_GROUP, VERSION, MANIFEST = 3, 14, 16, 24
PROMPT = b"Press Enter"


def resources_of(program):
    """Maps each type of resource to the contents of all that have it."""
    data = program.read_bytes()
    headers = run("x86_64-w64-mingw32-objdump", "-hp", program)
    address, start = (int(number, 16) for number in
                      re.search(r"\.rsrc +\w+ +(\w+) +\w+ +(\w+)", headers).groups())
    address -= int(re.search(r"ImageBase\s+(\w+)", headers)[1], 16)

    def entries(offset):
        count = sum(struct.unpack_from("<HH", data, start + offset + 12))
        return [struct.unpack_from("<II", data, start + offset + 16 + 8 * i) for i in range(count)]

    def leaves(offset):
        if offset >> 31:
            return [leaf for _, child in entries(offset & 0x7FFFFFFF) for leaf in leaves(child)]
        place, size = struct.unpack_from("<II", data, start + offset)
        return [data[start + place - address:][:size]]

    return {kind: leaves(offset) for kind, offset in entries(0)}


class Programs(PackageTest):
    def released(self, name):
        folder = scratch(self)
        run("unzip", "-qj", package("*.zip"), f"wslcuda/{name}", "-d", folder)
        return folder / name

    def test_package_linux_program_is_hardened(self):
        for program in (built("bin/wslcuda"), self.released("wslcuda")):
            text = run("readelf", "--wide", "--program-headers", "--dynamic", "--dyn-syms", program)
            for mark in (r"FLAGS_1.* NOW PIE", "GNU_RELRO", r"GNU_STACK.* RW +0x",
                         "__stack_chk_fail", "printf_chk"):
                self.assertRegex(text, mark)
            self.assertNotRegex(text, "TEXTREL|RPATH|RUNPATH| RWE ")

    def test_package_windows_programs_are_hardened(self):
        for program in (self.released("wslcuda.exe"), built("windows/user_path.exe")):
            text = run("x86_64-w64-mingw32-objdump", "-p", program)
            for mark in ("NX_COMPAT", "DYNAMIC_BASE", "HIGH_ENTROPY_VA", r"reloc +\d+ .* DIR64"):
                self.assertRegex(text, mark)
            self.assertNotRegex(text, "relocations stripped|CryptAcquireContext")
            self.assertLessEqual(set(re.findall(r"DLL Name: (\w+)", text.replace("32.dll", ""))),
                                 {"ADVAPI", "KERNEL", "USER", "msvcrt"})
        symbols = run("x86_64-w64-mingw32-nm", built("bin/wslcuda.exe"))
        self.assertIn("__stack_chk_fail", symbols)

    def test_package_programs_name_no_folder_of_the_builder(self):
        for name in ("wslcuda", "wslcuda.exe"):
            content = self.released(name).read_bytes()
            for folder in (built(), cmake_setting("WSLCUDA_DEPS")):
                self.assertFalse(f"{folder}/".encode() in content, f"{name} names {folder}")

    def test_package_flags_end_a_program_that_overruns_a_buffer(self):
        def on_linux(*words):
            command = [built("tests/packaging/overflow"), *words]
            return Result(lambda **streams: subprocess.Popen(command, **streams))

        def on_windows(*words):
            return self.on_windows(built("windows/tests/packaging/overflow.exe"), *words)

        # This reaches the guard, and not the return address.
        too_long = "x" * 26
        for start in (on_linux, on_windows):
            self.assertEqual(start("loop", "x").out.split(), ["copied", "x", "returned"])
            self.assertEqual(start("loop", too_long).out.split(), ["copied", "x"])
            self.assertEqual(start("copy", too_long).out, "")

    def test_package_runs_on_glibc_2_17(self):
        sysroot = Path(cmake_setting("WSLCUDA_SYSROOT", "release") or "/")
        if not (sysroot / "lib64/libc-2.17.so").exists():
            self.skipTest("glibc 2.17 comes from conda-forge, and could not be fetched")
        program = self.released("wslcuda")
        needed = re.findall(r"GLIBC_(\d+)\.(\d+)", run("readelf", "--version-info", program))
        self.assertLessEqual(max((int(major), int(minor)) for major, minor in needed), (2, 17))
        self.assertEqual(run("dpkg-deb", "--field", package("*.deb"), "Depends"),
                         "libc6 (>= 2.17)\n")

        # The distro keeps its files, and loses every program and library of this machine.
        self.distro.remove("/usr/lib64", "/usr/lib/x86_64-linux-gnu", "/etc/ld.so.preload",
                           "/etc/ld.so.cache")
        shutil.copytree(sysroot / "lib64", self.distro.path("/usr/lib64"), symlinks=True)
        shutil.copy(program, self.distro.path("/usr/bin"))
        script = 'mount --bind /proc "$1/run/pc/proc" && exec chroot "$1" wslcuda --local --json'
        report = Result(lambda **streams: subprocess.Popen(
            ["unshare", "-m", "sh", "-c", script, "-", self.distro.root], **streams)).json
        self.finds(report, "distro.wsl2", "ok", "6.6.87")
        self.finds(report, "gpu.device", "ok")

    def test_package_has_icon_version_and_manifest(self):
        for program in (package("*-setup.exe"), self.released("wslcuda.exe")):
            resources = resources_of(program)
            sizes = {struct.unpack_from("<I", image, 4)[0] for image in resources[ICON]}
            self.assertLessEqual({16, 32, 48}, sizes)
            self.assertEqual(len(resources[ICON_GROUP]), 1)
            self.assertRegex(resources[VERSION][0].decode("utf-16-le", "replace"),
                             f"ProductVersion\0+{version()}\0")
            [manifest] = resources[MANIFEST]
            self.assertIn(b'level="asInvoker"', manifest)
        self.assertIn(b">true</longPathAware>", manifest)

    def on_own_console(self, window, arguments=""):
        """Returns whether the program waited for Enter."""
        self.windows.sync(self.pc.distros)
        with self.windows.start([built("windows/tests/packaging/own_console.exe"), window,
                                 f'"{self.windows.exe}" {arguments}'],
                                stdin=subprocess.PIPE, stdout=subprocess.PIPE) as console:
            watchdog = threading.Timer(STUCK_AFTER_SECONDS, console.kill)
            watchdog.start()
            self.addCleanup(watchdog.cancel)
            screen = b""
            while PROMPT not in screen and (data := console.stdout.read1()):
                screen += re.sub(rb"\x1b\[\d*C", b" ", data)
            self.assertIn(b"Driver", screen)
            if PROMPT in screen:
                self.assertRaises(subprocess.TimeoutExpired, console.wait, 0.5)
            console.communicate(b"\r" if PROMPT in screen else None)
        self.assertEqual(console.returncode, 0)
        return PROMPT in screen

    def test_package_window_stays_open_after_a_double_click_alone(self):
        self.assertTrue(self.on_own_console("window"))
        self.assertFalse(self.on_own_console("window", "status"))
        self.assertFalse(self.on_own_console("hidden"))
        self.assertFalse(self.on_own_console("none"))
