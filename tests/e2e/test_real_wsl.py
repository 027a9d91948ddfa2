"""What real WSL does beyond running a command, as its source tells."""

from sim.pc import Result

from .case import PCTest

SWAP_FILE = "[wsl2]\nmemory=8GB\nswap=2GB\nswapFile=C:\\\\pc\\\\swap.vhdx\n"


class RealWsl(PCTest):
    def advice(self, status, *parts):
        """Returns the commands of all checks."""
        report = self.status()
        self.finds(report, "host.wsl", status, *parts)
        return " ".join(step["command"] for check in report["checks"] for step in check["commands"])

    def test_a_captured_wsl_exe_leaves_the_console_alone(self):
        def on_console(*command):
            self.windows.sync(self.pc.distros)
            words = [self.pc.workshop.windows_double("console.exe"), "--", *command]
            return Result(lambda **streams: self.windows.start(words, **streams))

        self.exits(on_console("wsl.exe", "--exec", "true"), 1)
        self.exits(on_console(self.windows.exe), 0)
        self.assertTrue(any("answer" in call for call in self.pc.wsl_calls))

    def test_each_failed_start_has_its_own_cause(self):
        for code, cure in [("HCS/HCS_E_HYPERV_NOT_INSTALLED", "hypervisorlaunchtype"),
                           ("ERROR_SERVICE_DISABLED", "WSLService"), ("0x8007273d", "winsock")]:
            self.distro.start_error = f"Wsl/Service/{code}"
            self.assertNotIn("--shutdown", self.advice("fail", cure))
        self.windows.services = self.windows.services - {"WSLService"} | {"LxssManager"}
        self.advice("fail", "does not start: 参考的对象", "--update")

    def test_nothing_advises_a_shutdown_under_an_export(self):
        self.pc.add_distro("Debian")
        self.pc.wslconfig("[wsl2]\nmemory=6GB\nswap=2GB\n", edited_since_boot=True)
        self.assertIn("--shutdown", self.advice("ok"))
        self.distro.start_error = "Wsl/Service/CreateInstance/E_ILLEGAL_STATE_CHANGE"
        self.assertNotIn("--shutdown", self.advice("warn", "being exported"))

    def test_an_open_first_run_prompt_is_no_broken_distro(self):
        self.exits(self.pc.on_windows("config", "set", "wslcuda.startTimeout=1"), 0)
        self.distro.awaits_first_run, self.distro.start_delay = True, 3
        self.assertNotIn("--shutdown", self.advice("warn", "user name"))

    def test_the_platform_and_a_restart_are_read_as_wsl_reads_them(self):
        self.pc.distros.clear()
        self.windows.reboot_pending = True
        self.advice("warn", "no distro yet")
        self.windows.services.remove("vfpext")
        self.advice("fail", "Virtual Machine Platform is off")
        self.windows.awaits_restart = True
        self.advice("fail", "waits for a reboot")
        self.windows.build = 22000
        self.advice("warn", "no distro yet")

    def test_interop_does_not_depend_on_the_current_folder(self):
        self.pc.opens_linux_folders = False
        self.exits(self.pc.shell("/mnt/c/windows/system32/cmd.exe /c set"), 1, "Invalid argument")
        self.assertEqual(self.distro_status()["handshake"], "live")
        self.exits(self.pc.in_distro("config", "set", "memory=6GB"), 0)

    def test_a_virtiofs_drive_is_a_windows_drive(self):
        self.distro.write("/proc/mounts", "/dev/sdd / ext4 rw 0 0\ndrvfs /mnt/c virtiofs rw 0 0\n")
        result = self.exits(self.pc.in_distro("cache", "move", "/mnt/c/pc/cache", "--dry-run"), 0)
        self.assertNotIn("inside this distro", result.text)
        self.assertIn(r"C:\pc\cache", result.text)

    def test_keys_are_judged_against_this_windows_and_wsl(self):
        self.windows.build = 19045
        self.exits(self.pc.on_windows("config", "set", "networkingMode=mirrored"), 0, "Windows 11")
        self.exits(self.pc.on_windows("config", "set", "networkingMode=consomme"), 0, "WSL 2.9")
        for setting in ("ignoredPorts=22,70000", "dnsTunnelingIpAddress=10.255.255"):
            self.exits(self.pc.on_windows("config", "set", f"experimental.{setting}"), 2, "needs")
        self.exits(self.pc.on_windows("config", "set", "experimental.ignoredPorts=22, 8080"), 0)

    def test_only_the_very_swap_file_that_wsl_has_used_is_trusted(self):
        def is_started():
            self.distro.running = False
            return self.status()["handshake"] == "live"

        swap = self.windows.c / "pc/swap.vhdx"
        swap.write_bytes(b"vhdxfile")
        self.pc.wslconfig(SWAP_FILE, edited_since_boot=True)
        self.status()
        self.assertFalse(is_started())
        self.pc.wslconfig(SWAP_FILE)
        self.distro.running = True
        self.distro.memory(8 << 30)
        self.status()
        self.assertFalse(is_started())
        self.distro.running = True
        self.distro.memory(8 << 30, ("/dev/sdc", "partition", 2 << 30))
        self.distro_status()
        self.assertTrue(is_started())
        swap.rename(swap.with_name("old.vhdx"))
        swap.write_bytes(b"vhdxfile of the user's")
        self.assertFalse(is_started())

    def test_few_windows_programs_are_started(self):
        def started(run):
            del self.pc.wsl_calls[:], self.pc.interop_calls[:]
            run()
            return [call[0].rpartition("/")[2] for call in self.pc.interop_calls] + (
                ["wsl.exe"] * len(self.pc.wsl_calls))

        def status_in(terminal):
            report = self.distro_status(env={"WSL_INTEROP": terminal})
            self.assertEqual(report["handshake"], "live")

        self.assertEqual(started(lambda: self.pc.on_windows("verify")), ["wslcuda.exe", "wsl.exe"])
        self.assertEqual(started(lambda: status_in("/run/WSL/1")), ["cmd.exe", "wslcuda.exe"])
        self.assertEqual(started(lambda: status_in("/run/WSL/1")), ["wslcuda.exe"])
        self.assertEqual(started(lambda: status_in("/run/WSL/2")), ["cmd.exe", "wslcuda.exe"])
        (self.windows.program / "wslcuda.exe").unlink()
        self.exits(self.pc.in_distro("status", env={"WSL_INTEROP": "/run/WSL/2"}), 0,
                   "wslcuda.exe was not found")
