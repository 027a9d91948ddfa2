"""The setup program: install, upgrade and uninstall."""

import contextlib
import shutil
import subprocess

from .packages import built, files_below, version
from .setup_case import APPS, REG_EXPAND_SZ, REG_SZ, SetupTest

IN_USE, PATH_UNCHANGED, BUSY, WRONG_FOLDER = 3, 4, 5, 6


class Setup(SetupTest):
    def shortcuts(self):
        return [path.name for path in (self.windows.profile / "AppData/Roaming").rglob("*.lnk")]

    def in_new_terminal(self, command):
        """Wine itself takes only the first thousand characters of PATH from the registry."""
        return self.on_windows("cmd", "/c", command, env={"WINEPATH": self.path()[1]})

    @contextlib.contextmanager
    def older_release_running(self):
        """Any program that waits will do as the older wslcuda.exe."""
        shutil.copy(self.pc.workshop.windows_double("hold.exe"),
                    self.windows.program / "wslcuda.exe")
        (self.windows.program / "wslcuda").write_text("the older companion")
        process = self.windows.start([self.windows.exe, r"C:\pc\port"], stdin=subprocess.PIPE,
                                     stdout=subprocess.PIPE)
        self.assertTrue(process.stdout.readline())
        try:
            yield
            self.assertIsNone(process.poll())
        finally:
            process.communicate()

    def test_package_takes_a_new_user_to_a_combined_status_with_one_command(self):
        entries = [r"%USERPROFILE%\bin", *(rf"C:\工具\Zoë's tool {i:03}\bin" for i in range(130))]
        long_path = ";".join(entries)
        self.assertGreater(len(long_path), 3000)
        self.assertFalse(self.folder.isascii())
        self.set_path((REG_EXPAND_SZ, long_path))
        self.assertNotEqual(self.in_new_terminal("wslcuda").code, 0)

        self.install()
        self.is_combined_status(self.in_new_terminal("wslcuda"))
        self.assertEqual(self.path(), (REG_EXPAND_SZ, f"{long_path};{self.folder}"))
        self.assertEqual(self.distro_status()["handshake"], "live")

        self.uninstall()
        self.assertEqual(self.path(), (REG_EXPAND_SZ, long_path))
        self.assertFalse(self.windows.program.exists())

    def test_package_appears_in_apps_and_in_the_start_menu(self):
        self.install()
        entry = {name: value for name, (_, value) in self.registry(APPS).items()}
        self.assertEqual(
            [entry[name] for name in ("DisplayName", "DisplayVersion", "InstallLocation")],
            ["wslcuda", version(), self.folder])
        self.assertEqual(entry["UninstallString"], rf'"{self.folder}\uninstall.exe"')
        self.assertIsNone(self.registry(APPS.replace("CURRENT_USER", "LOCAL_MACHINE")))
        self.assertEqual(self.shortcuts(), ["wslcuda.lnk"])
        self.has_licences(self.windows.program)

    def test_package_uninstalls_only_what_it_installed(self):
        self.install()
        self.exits(self.pc.on_windows("config", "set", "wslcuda.probeTimeout=20"), 0)
        self.is_combined_status(self.pc.on_windows())
        for name in ("cache/cuda.tar.xz", "distros/Restored/ext4.vhdx"):
            (self.windows.home / name).parent.mkdir(parents=True, exist_ok=True)
            (self.windows.home / name).write_text("irreplaceable")
        for name in ("notes.txt", "docs/mine.md"):
            (self.windows.program / name).write_text("mine")
        home = files_below(self.windows.home)
        self.assertIn("settings.ini", home)

        self.uninstall()
        self.assertEqual(files_below(self.windows.home), home)
        self.assertEqual(files_below(self.windows.program),
                         {"notes.txt": b"mine", "docs/mine.md": b"mine"})
        self.assertEqual(self.shortcuts(), [])
        self.assertIsNone(self.path())

    def test_package_upgrades_in_place_while_the_older_release_runs(self):
        self.install()
        fresh = files_below(self.windows.program)
        (self.windows.program / "docs/dropped.md").write_text("only the older release had this")
        (self.windows.program / "installed.txt").write_bytes(
            b"docs\\dropped.md\r\n" + fresh["installed.txt"])
        self.edit_registry(f"[{APPS}]", '"DisplayVersion"="0.0.1"')
        with self.older_release_running():
            self.install()
            self.is_combined_status(self.pc.on_windows())
        now = files_below(self.windows.program)
        [left_running] = now.keys() - fresh.keys()
        self.assertIn("wslcuda-setup.tmp/", left_running)
        self.assertEqual(now, fresh | {left_running: now[left_running]})
        self.assertEqual(self.registry(APPS)["DisplayVersion"], (REG_SZ, version()))
        self.assertEqual(self.path(), (REG_EXPAND_SZ, self.folder))

        self.uninstall()
        self.assertFalse(self.windows.program.exists())
        self.assertIsNone(self.path())

    def test_package_keeps_both_older_programs_if_one_is_locked(self):
        self.windows.program.mkdir()
        for name in ("wslcuda.exe", "wslcuda"):
            (self.windows.program / name).write_text(f"{name}, copied here by hand")
        before = files_below(self.windows.program)
        with self.held_open(rf"{self.folder}\wslcuda"):
            self.install(code=IN_USE)
        self.assertEqual(files_below(self.windows.program), before)
        self.assertIsNone(self.registry(APPS))
        self.install()
        self.is_combined_status(self.pc.on_windows())

    def test_package_is_not_uninstalled_while_it_runs(self):
        self.install(r"/D=C:\pc\tool")
        self.windows.program = self.windows.c / "pc/tool"
        self.windows.exe = r"C:\pc\tool\wslcuda.exe"
        with self.older_release_running():
            before = files_below(self.windows.program)
            # With _?= the uninstaller stays in this process, so that its exit code is seen.
            self.exits(self.on_windows(r"C:\pc\tool\uninstall.exe", "/S", r"_?=C:\pc\tool"), IN_USE)
            self.assertEqual(files_below(self.windows.program), before)
        self.assertEqual(self.path(), (REG_EXPAND_SZ, r"C:\pc\tool"))

    def test_package_takes_an_empty_folder_and_stays_there(self):
        self.install(r"/D=C:\pc", code=WRONG_FOLDER)
        self.assertFalse((self.windows.c / "pc/wslcuda.exe").exists())
        self.install(r"/D=C:\pc\first")
        self.install(r"/D=C:\pc\second", code=WRONG_FOLDER)
        self.install()
        self.assertFalse(self.windows.program.exists())
        self.assertEqual(self.path(), (REG_EXPAND_SZ, r"C:\pc\first"))

    def test_package_leaves_an_entry_of_path_that_the_user_made(self):
        own = (REG_EXPAND_SZ, r"C:\a;%LOCALAPPDATA%\programs\WSLCUDA" + "\\;C:\\b")
        self.set_path(own)
        self.install()
        self.assertEqual(self.path(), own)
        self.uninstall()
        self.assertEqual(self.path(), own)

    def test_package_is_installed_even_if_path_cannot_take_it(self):
        self.install(r"/D=C:\pc\a;b", code=PATH_UNCHANGED)
        self.assertIsNone(self.path())
        self.exits(self.on_windows(r"C:\pc\a;b\wslcuda.exe", "--version"), 0, version())

    def test_package_is_not_installed_while_another_setup_runs(self):
        with self.windows.start([built("windows/tests/packaging/other_setup.exe")],
                                stdin=subprocess.PIPE, stdout=subprocess.PIPE) as other:
            self.assertTrue(other.stdout.readline())
            self.install(code=BUSY)
        self.assertFalse(self.windows.program.exists())
