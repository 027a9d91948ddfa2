"""config and undo, from either side."""

import os
import subprocess

from sim.distro import GIB

from .case import PCTest

ORIGINAL = "[wsl2]\nmemory=8GB\nswap=2GB\n"


class ConfigTest(PCTest):
    def set(self, *args):
        return self.pc.on_windows("config", "set", *args)

    def undo(self, *args):
        return self.pc.on_windows("undo", "--yes", *args)

    def stops(self):
        return self.pc.wsl_calls.count(["--shutdown"])


class Set(ConfigTest):
    def test_says_what_a_restart_would_stop_and_stops_nothing(self):
        self.pc.add_distro("docker-desktop")
        self.exits(self.set("memory=4gb", "--yes"), 0, "- memory=8GB", "+ memory=4GB",
                   "Ubuntu, docker-desktop", "wsl.exe --shutdown")
        self.assertEqual(self.stops(), 0)

    def test_unit_as_a_word_of_its_own(self):
        self.exits(self.set("memory=6", "GB", "swap=512", "mib"), 0)
        self.wslconfig_is("[wsl2]\nmemory=6GB\nswap=512MB\n")

    def test_every_encoding_keeps_its_bytes_and_comes_back(self):
        text = "# 配置\r\n[WSL2]\r\n Memory = 8GB #最大\r\n\r\n[experimental]\r\nsparseVhd=false"
        edited = text.replace("8GB #最大\r\n", "4GB #最大\r\nswap=1GB\r\n")
        for encoding in ("utf-8", "utf-8-sig", "utf-16", "gbk"):
            with self.subTest(encoding):
                self.pc.wslconfig(text.encode(encoding))
                self.exits(self.set("memory=4GB", "swap=1GB"), 0)
                self.wslconfig_is(edited.encode(encoding))
                self.exits(self.undo(), 0)
                self.wslconfig_is(text.encode(encoding))

    def test_one_refused_value_writes_none(self):
        (self.windows.c / "pc/backup.vhdx").write_text("precious")
        for setting, cause in [
                ("memory=16", "unit"), ("memory=900TB", "more than"), ("memory=100MB", "little"),
                ("memory=0", "default"), ("swap=900TB", "could fill"), ("memroy=4GB", "memory?"),
                ("processors=9999", "more than"), ("macAddress=zz", "hexadecimal"),
                (r"kernel=C:\pc\none", "does not exist"), ("user.default=me", "wsl.conf"),
                ("sparseVhd=false", "experimental.sparseVhd"), ("wslcuda.colour=1", "no such"),
                (r"swapFile=C:\pc\backup", "exists"), (r"swapFile=C:\none\s.vhdx", "folder"),
                (r"swapFile=%TEMP%\s.vhdx", "variables"), ("swapFile=c:/PC/ubuntu/EXT4", "Ubuntu"),
                ("guiApplications=true", "twice"), ("memory", "KEY=VALUE")]:
            with self.subTest(setting):
                self.exits(self.set("guiApplications=no", "wslcuda.probeTimeout=9", setting), 2,
                           cause)
                self.wslconfig_is(ORIGINAL)
        self.assertFalse((self.windows.home / "settings.ini").exists())

    def test_turning_the_gpu_off_needs_its_own_consent(self):
        self.exits(self.set("gpuSupport=off", "--yes"), 2, "--allow gpuSupport")
        self.exits(self.set("gpuSupport=off", "--allow", "gpuSupport"), 0)
        self.wslconfig_is(ORIGINAL + "gpuSupport=false\n")

    def test_dry_run_and_no_change_write_nothing(self):
        self.exits(self.set("memory=4GB", "--dry-run", "--restart"), 0, "+ memory=4GB")
        self.assertFalse(self.windows.home.exists())
        self.exits(self.set("memory=8192MB"), 0, "No file needs to change")
        self.wslconfig_is(ORIGINAL)
        self.assertEqual(self.pc.on_windows("undo", "--list", "--json").json["changes"], [])
        self.assertEqual(self.stops(), 0)

    def test_json_result(self):
        result = self.exits(self.pc.in_distro("config", "set", "swap=1GB", "--json"), 0).json
        self.assertEqual((result["changed"], result["restart_needed"], result["running"]),
                         (True, True, ["Ubuntu"]))
        self.assertEqual(result["steps"][0]["diff"], ["- swap=2GB", "+ swap=1GB"])

    def test_file_that_cannot_be_written_stays_whole(self):
        with self.held_open(rf"C:\users\{self.pc.workshop.user}\.wslconfig"):
            self.exits(self.set("memory=4GB"), 3, "cannot be written", "Nothing was changed")
        self.windows.wslconfig.chmod(0o444)
        self.exits(self.set("memory=4GB"), 3, "read-only")
        self.wslconfig_is(ORIGINAL)
        self.assertEqual(list(self.windows.profile.glob("*.tmp")), [])
        self.exits(self.undo(), 0, "nothing to undo")

    def test_failed_second_step_rolls_the_first_back(self):
        self.set("wslcuda.probeTimeout=9")
        (self.windows.home / "settings.ini").chmod(0o444)
        self.exits(self.set("memory=4GB", "wslcuda.probeTimeout=10"), 3, "Nothing was changed")
        self.wslconfig_is(ORIGINAL)

    def test_no_journal_means_no_change(self):
        self.windows.home.write_text("a file in the way")
        self.exits(self.set("memory=4GB"), 3, "journal")
        self.wslconfig_is(ORIGINAL)

    def test_encoding_that_wsl_cannot_read(self):
        self.pc.wslconfig(ORIGINAL.encode("utf-16-le"))
        self.exits(self.set("memory=4GB"), 3, "UTF-16 without")
        self.wslconfig_is(ORIGINAL.encode("utf-16-le"))

    def test_links_stay_links(self):
        real = self.windows.c / "pc/dotfile"
        for link in (os.link, os.symlink):
            with self.subTest(link.__name__):
                real.write_text(ORIGINAL)
                self.windows.wslconfig.unlink()
                link(real, self.windows.wslconfig)
                self.exits(self.set("swap=0"), 0)
                self.assertEqual(real.read_text(), ORIGINAL.replace("2GB", "0"))
                self.assertTrue(real.samefile(self.windows.wslconfig))

    def test_writers_on_both_sides_lose_no_update(self):
        keys = ["dhcp", "ipv6", "firewall", "telemetry", "dnsProxy", "autoProxy"]
        starts = [self.pc.start_on_windows, self.pc.start_in_distro] * 3
        runs = [start("config", "set", f"{key}=true", stdin=subprocess.DEVNULL,
                      stdout=subprocess.DEVNULL) for start, key in zip(starts, keys)]
        self.assertEqual([run.wait() for run in runs], [0] * 6)
        self.assertEqual(sorted(self.windows.wslconfig.read_text().split()[3:]),
                         sorted(f"{key}=true" for key in keys))

    def test_unset_removes_duplicates_and_unknown_keys(self):
        self.pc.wslconfig(ORIGINAL + "pageReporting=true\nmemory=16\n")
        self.exits(self.pc.in_distro("config", "unset", "memory", "pageReporting"), 0)
        self.wslconfig_is("[wsl2]\nswap=2GB\n")

    def test_recommend_says_why_and_writes_only_with_consent(self):
        advice = self.pc.in_distro("config", "recommend", "--for", "build", "--json").json
        self.assertIn("to Windows", advice["memory"]["reason"])
        command = ("config", "recommend", "--for", "build", "--write")
        self.exits(self.pc.in_distro(*command), 2, "+ memory=", "--yes")
        self.wslconfig_is(ORIGINAL)
        self.exits(self.pc.in_distro(*command, "--yes"), 0)
        settings = self.pc.in_distro("config", "show", "--json").json["settings"]
        self.assertEqual(settings["wsl2.memory"]["value"], advice["memory"]["value"])


class SwapFileHazard(ConfigTest):
    def setUp(self):
        super().setUp()
        self.hazard = ORIGINAL + "swapFile=C:/pc/Ubuntu/ext4\n"

    def test_nothing_is_started_and_no_restart_is_advised(self):
        self.pc.wslconfig(self.hazard.replace("8GB", "4GB"))
        for report in self.status(), self.distro_status():
            self.finds(report, "host.wslconfig", "fail", "config unset swapFile")
            self.assertNotIn("wsl --", " ".join(check["fix"] for check in report["checks"]))
        self.assertNotIn("--shutdown", self.exits(self.set("swap=1GB"), 0, "Do not stop").text)
        self.exits(self.set("swap=1GB", "--restart"), 3, "was not stopped")
        self.assertEqual(self.pc.wsl_calls, [])
        self.exits(self.pc.on_windows("config", "unset", "swapFile", "--restart"), 0)
        self.assertEqual(self.stops(), 1)

    def test_disk_is_known_by_identity(self):
        os.link(self.distro.disk, self.windows.c / "pc/innocent.vhdx")
        self.pc.wslconfig(ORIGINAL + "swapFile=C:/pc/innocent.vhdx\n")
        self.finds(self.status(), "host.wslconfig", "fail", "disk of Ubuntu")
        self.assertEqual(self.pc.wsl_calls, [])

    def test_undo_does_not_bring_it_back(self):
        self.set("guiApplications=false")
        self.pc.wslconfig(self.hazard + "guiApplications=false\n")
        self.pc.on_windows("config", "unset", "swapFile")
        self.exits(self.undo(), 2, "disk of Ubuntu", "--skip")
        self.exits(self.undo("--skip"), 0)
        self.exits(self.undo(), 0)
        self.wslconfig_is(ORIGINAL)

    def test_mending_one_line_may_not_wake_another(self):
        self.pc.wslconfig("[wsl2]\nmemory=8GB\\\nswapFile=C:/pc/Ubuntu/ext4\n")
        self.exits(self.set("memory=4GB"), 2, "wakes line 3", "disk of Ubuntu")
        self.pc.wslconfig("[wsl2]\nmemory=8GB\\\nswapFile=C:/pc/new\n")
        self.exits(self.set("memory=4GB", "--yes"), 2, "--allow swapFile")
        self.exits(self.set("memory=4GB", "--allow", "swapFile"), 0)
        self.wslconfig_is("[wsl2]\nmemory=4GB\nswapFile=C:/pc/new\n")

    def test_stopped_wsl_is_not_started_onto_an_existing_file(self):
        (self.windows.c / "pc/data.vhdx").write_text("precious")
        self.pc.wslconfig(ORIGINAL + "swapFile=C:/pc/data.vhdx\n")
        self.distro.running = False
        self.finds(self.status(), "host.wslconfig", "warn", "formats it")
        self.assertFalse(self.distro.running)
        with self.held_open(r"C:\pc\data.vhdx"):  # as an idle VM holds its own swap disk
            self.finds(self.status(), "host.wslconfig", "ok")
        self.assertTrue(self.distro.running)

    def test_existing_file_that_was_named_while_wsl_ran(self):
        (self.windows.c / "pc/data.vhdx").write_text("precious")
        self.pc.wslconfig("[wsl2]\nswapFile=C:/pc/data.vhdx\n", edited_since_boot=True)
        report = self.status()
        self.finds(report, "host.wslconfig", "warn", "formats it")
        self.finds(report, "memory.applied", "warn", "First mend host.wslconfig")
        self.exits(self.set("memory=4GB"), 0, "WSL formats C:/pc/data.vhdx")

    def test_unreadable_config_starts_no_stopped_distro(self):
        self.pc.wslconfig(b"#" * (2 << 20) + b"\n" + self.hazard.encode())
        self.distro.running = False
        self.finds(self.status(), "host.wslconfig", "warn", "too large")
        self.assertFalse(self.distro.running)


class Undo(ConfigTest):
    def test_goes_back_change_by_change_to_no_file(self):
        self.windows.wslconfig.unlink()
        self.set("memory=4GB")
        self.set("swap=1GB")
        self.exits(self.pc.on_windows("undo"), 2, "- swap=1GB", "--yes")
        self.exits(self.undo(), 0)
        self.wslconfig_is("[wsl2]\nmemory=4GB\n")
        self.exits(self.undo(), 0)
        self.assertFalse(self.windows.wslconfig.exists())
        changes = self.pc.on_windows("undo", "--list", "--json").json["changes"]
        self.assertEqual([(change["command"], change["undone"]) for change in changes],
                         [("config set swap=1GB", True), ("config set memory=4GB", True)])

    def test_keeps_what_the_user_changed_since(self):
        self.set("memory=4GB", "swap=1GB", "dhcp=false")
        self.pc.wslconfig("# mine\n[wsl2]\nmemory=4GB\nswap=3GB\ndhcp=false\nipv6=true\n")
        self.exits(self.undo(), 0, "swap was changed again")
        self.wslconfig_is("# mine\n[wsl2]\nmemory=8GB\nswap=3GB\nipv6=true\n")

    def test_change_that_was_journalled_but_never_made(self):
        self.set("memory=4GB")
        self.pc.wslconfig(ORIGINAL)
        self.exits(self.undo(), 0, "No file needs to change")

    def test_damaged_entry_is_named_and_can_be_passed(self):
        self.set("memory=4GB")
        self.set("swap=1GB")
        newest = max((self.windows.home / "journal").glob("*.json"))
        newest.write_bytes(newest.read_bytes()[:40])
        self.exits(self.undo(), 3, newest.name, "--skip")
        self.exits(self.undo("--skip"), 0)
        self.exits(self.undo(), 0)
        self.wslconfig_is(ORIGINAL.replace("2GB", "1GB"))

    def test_distro_takes_back_its_own_change_and_not_a_later_one(self):
        self.pc.in_distro("config", "set", "swap=1GB")
        self.pc.in_distro("config", "set", "memory=16")
        self.pc.in_distro("config", "set", "memory=8GB")
        self.set("memory=4GB")
        self.exits(self.pc.in_distro("undo", "--yes"), 0)
        self.exits(self.pc.in_distro("undo", "--yes"), 0, "is left to undo")
        self.wslconfig_is(ORIGINAL.replace("8GB", "4GB"))

    def test_restart_ends_the_caller_after_both_journals_are_written(self):
        self.assertEqual(self.pc.in_distro("config", "set", "swap=1GB", "--restart").code, -9)
        self.assertEqual(self.stops(), 1)
        self.wslconfig_is(ORIGINAL.replace("2GB", "1GB"))
        self.exits(self.pc.in_distro("undo", "--yes"), 0)
        self.wslconfig_is(ORIGINAL)


class InDistro(ConfigTest):
    def test_linux_paths_are_translated(self):
        self.exits(self.pc.in_distro("config", "set", "swapFile=/mnt/c/pc/a #1.vhdx"), 0)
        self.wslconfig_is(ORIGINAL + 'swapFile="C:\\\\pc\\\\a #1.vhdx"\n')
        self.exits(self.pc.in_distro("config", "set", "swapFile=/home/me/s"), 2, "Windows drive")

    def test_without_interop_it_prints_the_command(self):
        self.distro.remove("/proc/sys/fs/binfmt_misc/WSLInterop")
        self.exits(self.pc.in_distro("config", "set", "memory=6 GB"), 3,
                   "wslcuda.exe config set 'memory=6 GB'")
        self.wslconfig_is(ORIGINAL)

    def test_file_stays_local_and_still_passes_the_gate(self):
        self.distro.write("/home/me/c", ORIGINAL, 0o600)
        self.exits(self.pc.in_distro("config", "set", "--file", "c", "swap=1GB"), 0)
        self.exits(self.pc.in_distro("config", "set", "--file", "c", "swapFile=C:/pc/Ubuntu/ext4"),
                   2, "exists")
        file = self.distro.path("/home/me/c")
        self.assertEqual((file.read_text(), file.stat().st_mode & 0o777),
                         (ORIGINAL.replace("2GB", "1GB"), 0o600))
        self.assertEqual(self.pc.interop_calls, [])

    def test_default_user_in_wsl_conf(self):
        self.distro.default_uid = 0
        self.finds(self.distro_status(), "distro.conf", "warn", "--set-default-user me")
        command = ("config", "set", "--file", "/etc/wsl.conf", "user.default=me")
        self.exits(self.pc.in_distro(*command), 3, "denied")
        self.exits(self.pc.in_distro(*command, sudo=True), 0)
        self.finds(self.distro_status(), "distro.conf", "ok")

    def test_question_on_a_terminal(self):
        self.distro.write("/home/me/c", ORIGINAL)
        self.pc.in_distro("config", "set", "--file", "c", "swap=1GB")
        self.assertEqual(self.in_terminal("undo", typed="\n")[0], 2)
        self.assertIn("1GB", self.distro.path("/home/me/c").read_text())
        self.assertEqual(self.in_terminal("undo", typed="y\n")[0], 0)
        self.assertEqual(self.distro.path("/home/me/c").read_text(), ORIGINAL)

    def test_sizes_beyond_63_bits_are_exact_in_json(self):
        self.distro.write("/home/me/c", "[wsl2]\nmemory=-1GB\nswap=-1\n")
        settings = self.pc.in_distro("config", "show", "--json", "--file", "c").json["settings"]
        self.assertEqual([setting["value"] for setting in settings.values()],
                         [2**64 - GIB, 2**64 - 1])
