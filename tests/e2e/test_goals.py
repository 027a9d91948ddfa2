"""A command that changes something exits with 0, and says Done, only if its goal holds."""

import shlex

from sim.distro import GIB
from sim.software import Environment, full_toolkit

from .changes import BASHRC
from .test_fix import FixTest

PROFILE = "/home/me/.profile"
JOURNAL = "/home/me/.local/state/wslcuda/journal"


class FixGoals(FixTest):
    def misses(self, result, *parts):
        self.assertNotIn("Done", self.exits(result, 1, *parts).text)

    def test_an_edit_in_vain_is_taken_back_and_undo_reaches_the_change_before(self):
        self.distro.toolkit("12.6", on_path=False)
        self.distro.write("/opt/site.sh", "PATH=/usr/bin:/bin\nreadonly PATH\n")
        self.distro.write("/etc/profile", ". /opt/site.sh\n")
        for run in (self.pc.in_distro, self.pc.on_windows):
            before = self.state()
            self.exits(run("config", "set", "swap=3GB"), 0)
            self.misses(run("fix", "toolkit.path", "--yes"), "not on PATH", "taken back")
            self.assertEqual(self.snapshot(), before[0])
            self.exits(run("undo", "--yes"), 0, "config set")
            self.assertEqual(self.state(), before)

    def test_only_the_shell_edit_is_taken_back(self):
        self.distro.toolkit("12.6", on_path=False)
        self.distro.write("/etc/profile", "PATH=/usr/bin:/bin\nreadonly PATH\n")
        self.distro.write("/etc/wsl.conf", "[boot]\nsystemd=yes\n")
        before, bashrc = self.state(), self.text_of(BASHRC)
        result = self.pc.in_distro("fix", "--yes", "--json")
        self.misses(result, "taken back", "stands")
        self.assertEqual([step["path"] for step in result.json["steps"]], ["/etc/wsl.conf"])
        self.assertEqual(self.text_of(BASHRC), bashrc)
        self.undo()
        self.assertEqual(self.state(), before)

    def test_a_line_that_hid_another_does_not_end_the_repair(self):
        stubs = f"{full_toolkit(self.distro, '12.6')}/lib64/stubs"
        self.distro.append(BASHRC, f"export LD_LIBRARY_PATH={stubs}\n")
        self.distro.append(PROFILE, f"export LD_LIBRARY_PATH={stubs}:/opt/mine\n")
        result = self.exits(self.pc.in_distro("fix", "--yes"), 0)
        self.assertEqual(self.in_new_terminal("echo $LD_LIBRARY_PATH"), "/opt/mine")
        self.assertEqual(result.text.count("Done"), 1)
        self.assertGreater(result.out.index("Done"), result.out.index("Checked again"))

    def test_a_named_check_without_a_repair_is_no_success(self):
        self.distro.remove("/dev/dxg")
        self.distro.write("/etc/wsl.conf", "[wsl2]\nprocessors=999\n")
        before = self.state()
        self.misses(self.pc.on_windows("fix", "gpu.device", "--yes"), "takes --restart")
        self.misses(self.pc.in_distro("fix", "distro.conf", "--yes"), "has no repair")
        self.assertEqual(self.state(), before)
        self.exits(self.pc.in_distro("fix", "host.wslconfig", "--yes"), 0, "nothing to repair")

    def test_what_waits_for_a_restart_is_said_to_both_times(self):
        self.distro.memory(8 * GIB, ("/dev/sdc", "partition", 2 * GIB), ("/swapfile", "file", GIB))
        for changes in (True, False):
            result = self.pc.in_distro("fix", "swap.persistent", "--yes", "--json")
            self.exits(result, 0, "waits for a restart")
            self.assertEqual(result.json["changed"], changes)

    def test_two_checks_that_want_more_swap_both_get_it(self):
        self.distro.memory(8 * GIB, ("/dev/sdc", "partition", 2 * GIB), ("/swapfile", "file", GIB))
        self.distro.write("/etc/wsl.conf", "[wsl2]\nswap=1GB\n")
        self.exits(self.pc.in_distro("fix", "distro.conf", "swap.persistent", "--yes"), 0)
        self.assertIn("swap=3GB", self.windows.wslconfig.read_text())

    def test_a_file_that_is_mended_in_part_is_a_miss_and_wsl_runs_on(self):
        self.pc.wslconfig("[wsl2]\nmemory=8 gb\nswap=2GB\npageReporting=true\n")
        self.misses(self.pc.on_windows("fix", "--yes", "--restart"), "wslcuda fix host.wslconfig")
        self.assertNotIn(["--shutdown"], self.pc.wsl_calls)
        self.exits(self.pc.on_windows("fix", "host.wslconfig", "--yes"), 0, "Done")
        self.wslconfig_is("[wsl2]\nmemory=8GB\nswap=2GB\n# pageReporting=true\n")

    def test_one_side_that_fails_does_not_deny_the_others_change(self):
        self.pc.wslconfig("[wsl2]\nmemory=8 gb\nswap=2GB\n")
        self.distro.write("/etc/wsl.conf", "[boot]\nsystemd=yes\n")
        self.distro.remove("/usr/bin/sudo")
        result = self.exits(self.pc.on_windows("fix", "--yes"), 3, "stands")
        self.assertNotRegex(result.text, "Done|Nothing was changed")

    def test_a_setting_leaves_wsl_conf_only_for_a_place_in_wslconfig(self):
        self.distro.write("/etc/wsl.conf", "[boot]\nsystemd=true\nmemory=6GB\n")
        before = self.state()
        with self.held_open(rf"C:\users\{self.pc.workshop.user}\.wslconfig"):
            for run in (self.pc.in_distro, self.pc.on_windows):
                self.exits(run("fix", "distro.conf", "--yes"), 3)
        self.assertEqual(self.state(), before)
        self.exits(self.pc.in_distro("fix", "distro.conf", "--yes"), 0, "Done")
        self.assertIn("memory=6GB", self.windows.wslconfig.read_text())
        self.assertIn("# memory=6GB", self.text_of("/etc/wsl.conf"))

    def test_every_fix_that_is_advised_has_a_step(self):
        def many_faults():
            self.distro.toolkit("12.1", on_path=False)
            self.distro.gcc(13)
            environment = Environment(self.distro)
            environment.tensorflow("2.16.1", "12.3", "8")
            environment.wheels("12.3", "8.9.7.29")
            self.pc.wslconfig("[Debian]\nmemory=1GB\n[wsl2]\nsystemd=true\n")
            self.distro.write("/etc/wsl.conf", "[gpu]\nenabled=false\n[wsl2]\nprocessors=999\n")

        def files_that_cannot_be_mended():
            self.pc.wslconfig(b"[wsl2]\nswap=1GB\nm\0e\0m\0")
            self.distro.write("/etc/wsl.conf", "[boot]\n" + "x=1\n" * 300)

        for prepare, least in ((many_faults, 5), (files_that_cannot_be_mended, 3)):
            prepare()
            advised = [check["repair"] for check in self.distro_status()["checks"]
                       if check["repair"] and "--restart" not in check["repair"]]
            self.assertGreaterEqual(len(advised), least, advised)
            for command in advised:
                words = shlex.split(command)[1:]
                self.exits(self.pc.in_distro(*words, "--dry-run"), 0, "This is a dry run")


class Restores(FixTest):
    def setUp(self):
        super().setUp()
        self.distro.toolkit("12.6")

    def restore(self, lines, *options):
        self.distro.write("/profile/profile.ini", f"[profile]\ndistro=Ubuntu\n{lines}"
                          "[toolkit 1]\ncuda=12.6\nfolder=/usr/local/cuda-12.6\n")
        return self.pc.in_distro("restore", "/profile", "--yes", *options)

    def test_the_closing_status_gives_the_verdict(self):
        self.assertEqual(self.exits(self.restore("", "--offline"), 0).text.count("Done"), 1)
        self.distro.remove("/dev/dxg")
        result = self.exits(self.restore("", "--offline"), 1, "this fails: gpu.device")
        self.assertNotIn("Done", result.text)

    def test_offline_names_the_package_and_runs_no_apt(self):
        self.distro.write("/usr/bin/apt-get", "#!/bin/sh\necho ran > /tmp/apt.log\n", 0o755)
        self.exits(self.restore("apt=cmake\n", "--offline"), 3, "cmake would need apt")
        self.assertEqual(self.text_of("/tmp/apt.log"), "")


class UnderSudo(FixTest):
    def sudo(self, *words):
        return self.pc.in_distro(*words, sudo=True)

    def test_either_undo_takes_back_a_sudo_fix_and_all_files_stay_the_users(self):
        self.distro.toolkit("12.6", on_path=False)
        self.distro.write("/etc/wsl.conf", "[boot]\nsystemd=yes\n")
        for undo in (self.pc.in_distro, self.sudo):
            before = self.state()
            self.exits(self.sudo("fix", "--yes"), 0, "Done")
            self.assertEqual({path.lstat().st_uid
                              for path in self.distro.path("/home/me").rglob("*")}, {1000})
            self.exits(undo("undo"), 2, "/etc/wsl.conf, with sudo")
            self.exits(undo("undo", "--yes"), 0)
            self.assertEqual(self.state(), before)

    def test_the_journal_is_found_where_the_users_shell_puts_it(self):
        self.distro.append(BASHRC, "export XDG_STATE_HOME=$HOME/state\n")
        self.exits(self.sudo("fix", "gpu.smi", "--yes"), 0)
        self.undo("gpu.smi")

    def test_an_entry_in_roots_own_journal_takes_its_turn(self):
        words = ("config", "set", "--file", "/etc/wsl.conf")
        self.exits(self.sudo(*words, "network.hostname=old"), 0)
        entry, = self.distro.path(JOURNAL).glob("*.json")
        self.distro.write(f"/root/.local/state/wslcuda/journal/{entry.name}", entry.read_text())
        entry.unlink()
        self.exits(self.sudo(*words, "network.hostname=new"), 0)
        for name in ("new", "old"):
            self.exits(self.sudo("undo", "--yes"), 0, f"hostname={name}\" of")
        self.assertNotIn("hostname", self.text_of("/etc/wsl.conf"))

    def test_root_neither_runs_the_users_pip_nor_acts_on_the_users_notes(self):
        environment = Environment(self.distro)
        environment.torch("2.2.0", "12.1", "8.9.2.26")
        environment.package("numpy", "2.1.0")
        environment.acts('echo "$*" >> /tmp/pip.log')
        self.exits(self.sudo("fix", "python.torch", "--yes"), 3, "without sudo")
        self.assertEqual(self.text_of("/tmp/pip.log"), "")
        self.distro.path("/opt/empty").mkdir(parents=True)
        self.distro.write(f"{JOURNAL}/a.unfinished", '{"format": 1, "steps": [{"kind": "text", '
                          '"path": "/opt/empty/a", "new_folders": ["/opt/empty"]}]}')
        self.exits(self.sudo("fix", "gpu.smi", "--yes"), 0)
        self.assertTrue(self.distro.path("/opt/empty").exists())
