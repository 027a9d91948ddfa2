"""A PC on which the setup program is about to run."""

import contextlib
import re
import shutil
import time
from pathlib import Path

from sim.pc import STUCK_AFTER_SECONDS

from .packages import PackageTest, package

ENVIRONMENT = r"HKEY_CURRENT_USER\Environment"
APPS = r"HKEY_CURRENT_USER\Software\Microsoft\Windows\CurrentVersion\Uninstall\wslcuda"
REG_SZ, REG_EXPAND_SZ, REG_BINARY = 1, 2, 3
SETUP = r"C:\pc\setup.exe"


def decoded(value):
    """Reads a value of a .reg file as its type and its text or number."""
    if value.startswith('"'):
        return REG_SZ, re.sub(r"\\(.)", r"\1", value[1:-1])
    kind, _, digits = value.partition(":")
    if kind == "dword":
        return kind, int(digits, 16)
    text = bytes.fromhex(digits.replace(",", "")).decode("utf-16-le").removesuffix("\0")
    return REG_BINARY if kind == "hex" else int(kind[4:-1], 16), text


class SetupTest(PackageTest):
    def setUp(self):
        super().setUp()
        self.remove_wslcuda()
        shutil.copy(package("*-setup.exe"), self.windows.c / "pc/setup.exe")
        self.folder = self.windows_path(self.windows.program)
        # The registry outlives a PC.
        self.addCleanup(self.edit_registry, f"[-{APPS}]", f"[{ENVIRONMENT}]", '"Path"=-')

    def edit_registry(self, *lines):
        text = "\r\n".join(["Windows Registry Editor Version 5.00", "", *lines, ""])
        (self.windows.c / "pc/edit.reg").write_text(text, "utf-16")
        self.exits(self.on_windows("reg", "import", r"C:\pc\edit.reg"), 0)

    def registry(self, key):
        """Gives None if there is no such key."""
        if self.on_windows("reg", "export", key, r"C:\pc\key.reg", "/y").code:
            return None
        text = re.sub(r"\\\n +", "", (self.windows.c / "pc/key.reg").read_text("utf-16"))
        return {name: decoded(value) for name, value in re.findall(r'^"(\w+)"=(.*)$', text, re.M)}

    def path(self):
        return self.registry(ENVIRONMENT).get("Path")

    def set_path(self, value):
        kind, text = value or (0, "")
        data = f"hex({kind}):" + (text + "\0").encode("utf-16-le").hex(",") if value else "-"
        self.edit_registry(f"[{ENVIRONMENT}]", f'"Path"={data}')

    def install(self, *options, code=0):
        self.exits(self.on_windows(SETUP, "/S", *options), code)

    def uninstaller_runs(self):
        """It goes on in a copy of itself, which it tells the folder with _?=."""
        for process in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if (b"_?=" in (process / "cmdline").read_bytes()
                        and self.pc.mark.encode() in (process / "environ").read_bytes()):
                    return True
        return False

    def uninstall(self):
        program, option = self.registry(APPS)["QuietUninstallString"][1].rsplit(" ", 1)
        self.exits(self.on_windows(program.strip('"'), option), 0)
        deadline = time.monotonic() + STUCK_AFTER_SECONDS
        while self.uninstaller_runs():
            self.assertLess(time.monotonic(), deadline, "the uninstaller does not finish")
            time.sleep(0.05)
        self.assertIsNone(self.registry(APPS))
