"""How the two programs find and ask each other."""

import json
import os
import shutil
import subprocess

from sim.pc import PC
from sim.workshop import copy_program

from .case import PCTest

FAKE_COMPANION = """#!/bin/sh
: >"$WSLCUDA_HOME/exchange/$2.started"
cat >"$WSLCUDA_HOME/exchange/$2.reply" <<END
%s
END
"""


def distros_of(report):
    return [(half["name"], half["contact"]["freshness"]) for half in report["facts"]["distros"]]


class FromWindows(PCTest):
    def asked(self):
        return [call[1] for call in self.pc.wsl_calls if call[0] == "--distribution"]

    def fake_companion(self, script):
        (self.windows.program / "wslcuda").write_text(script)

    def test_asks_the_default_and_every_running_distro_but_dockers(self):
        self.distro.running = False
        self.pc.add_distro("Debian").remove("/dev/dxg")
        self.pc.add_distro("docker-desktop")
        self.pc.add_distro("Stopped").running = False
        self.pc.wsl_knows_utf8 = False
        report = self.status()
        self.assertEqual(distros_of(report), [("Ubuntu", "live"), ("Debian", "live")])
        self.finds(report, "gpu.device", "ok", distro="Ubuntu")
        self.finds(report, "gpu.device", "fail", distro="Debian")
        self.assertEqual(sorted(self.asked()), ["Debian", "Ubuntu"])

    def test_handshake_is_the_worst_of_the_distros(self):
        self.pc.add_distro("Debian").start_error = "Wsl/Service/E_UNEXPECTED"
        self.assertEqual(self.status()["handshake"], "absent")

    def test_distro_option_from_either_side(self):
        self.pc.add_distro("Debian").running = False
        for status in self.status, self.distro_status:
            self.assertEqual(distros_of(status("--distro", "debian")), [("Debian", "live")])
        self.exits(self.pc.in_distro("--distro", "Fedora"), 2, "Ubuntu", "Debian")

    def test_local_starts_nothing(self):
        self.finds(self.status("--local"), "gpu.cuda", "skip", "--local")
        self.finds(self.distro_status("--local"), "gpu.cuda", "ok")
        self.assertEqual((self.pc.wsl_calls, self.pc.interop_calls), ([], []))

    def test_distro_being_installed_or_without_its_disk_is_not_started(self):
        self.distro.running, self.distro.state = False, 3
        self.finds(self.status(), "host.wsl", "warn", "being installed")
        self.distro.state = 1
        self.distro.disk.unlink()
        self.finds(self.status(), "host.wsl", "fail", "is missing")
        self.assertEqual(self.asked(), [])

    def test_probe_deadlines_run_from_the_mark(self):
        self.pc.on_windows("config", "set", "wslcuda.probeTimeout=2")
        self.distro.start_delay = 7  # more than the probes and the reply are given
        self.assertEqual(self.status()["handshake"], "live")
        self.pc.on_windows("config", "set", "wslcuda.startTimeout=1")
        self.finds(self.status(), "host.wsl", "fail", "did not start within 1 s")

    def test_drive_without_execute_bits(self):
        (self.windows.program / "wslcuda").chmod(0o666)
        self.finds(self.status(), "gpu.cuda", "ok")

    def test_a_lack_of_execute_bits_does_not_hide_why_the_companion_fails(self):
        companion = self.windows.program / "wslcuda"
        companion.write_text("A download that was cut short. " * 100)
        companion.chmod(0o666)
        self.finds(self.status(), "host.wsl", "warn", "invalid ELF header")
        self.exits(self.pc.on_windows("cache", "list"), 3, "invalid ELF header")

    def test_companion_only_inside_the_distro(self):
        (self.windows.program / "wslcuda").unlink()
        self.finds(self.status(), "host.wsl", "warn", "does not lie beside")
        self.pc.in_distro("--version")
        self.assertEqual(self.status()["handshake"], "live")

    def test_exit_code_zero_is_no_reply(self):
        self.fake_companion("#!/bin/sh\nexit 0\n")
        report = self.status()
        self.finds(report, "host.wsl", "warn", "without an answer")
        self.assertEqual(report["handshake"], "absent")

    def test_unusable_replies(self):
        facts = '"facts": {"taken_at": "2026-01-01T00:00:00Z"'
        for reply, cause in [
                ('{"format": 1, "nonce": "$2", "fac', "not valid JSON"),
                ('{"format": 1, "nonce": "other", %s}}' % facts, "another request"),
                ('{"format": 2, "nonce": "$2", %s}}' % facts, "newer wslcuda"),
                ('{"format": 1, "nonce": "$2"}', "no facts"),
                ('{"format": 1, "nonce": "$2", %s, "gpu": 7}}' % facts, "wrong kind")]:
            with self.subTest(cause):
                self.fake_companion(FAKE_COMPANION % reply)
                report = self.status()
                self.finds(report, "host.wsl", "warn", cause)
                self.finds(report, "gpu.cuda", "skip")

    def test_reply_of_another_release_is_read_and_claims_nothing(self):
        self.fake_companion(FAKE_COMPANION % (
            '{"format": 1, "nonce": "$2", "new": 1, "facts": {"taken_at": "x", "future": [{}]}}'))
        report = self.status()
        self.assertEqual(report["handshake"], "live")
        self.assertEqual({c["status"] for c in report["checks"] if c["distro"]}, {"skip"})

    def test_cache_is_kept_by_registration(self):
        self.status()
        self.distro.start_error = "Wsl/Service/E_UNEXPECTED"
        report = self.status()
        self.assertEqual(report["handshake"], "cached")
        self.assertRegex(self.finds(report, "gpu.cuda", "ok")["cached_at"], r"^20\d\d-")
        self.exits(self.pc.on_windows(), 1, "Ubuntu (cached, taken 20")
        self.pc.distros = []
        self.pc.add_distro("Ubuntu", generation=1).start_error = "Wsl/Service/E_UNEXPECTED"
        self.assertEqual(self.status()["handshake"], "absent")

    def test_damaged_cache_counts_as_none_and_heals(self):
        self.status()
        for file in (self.windows.home / "facts").iterdir():
            file.write_bytes(file.read_bytes()[:50])
        self.assertEqual(self.status("--local")["handshake"], "absent")
        self.status()
        self.assertEqual(self.status("--local")["handshake"], "cached")

    def test_only_old_leftovers_are_removed(self):
        self.status()
        old, new, foreign = (self.windows.home / "exchange" / name
                             for name in ("a" * 32 + ".reply", "b" * 32 + ".request", "notes.txt"))
        for file in (old, new, foreign):
            file.write_text("x")
        for file in (old, foreign):
            os.utime(file, (0, 86400 * 365))
        self.status()
        self.assertEqual(set((self.windows.home / "exchange").iterdir()), {new, foreign})

    def test_home_that_cannot_be_made(self):
        self.windows.home.write_text("a file in the way")
        self.finds(self.status(), "host.wsl", "warn", "no folder to talk through")
        self.finds(self.distro_status(), "host.driver", "skip", "no folder to talk through")

    def test_runs_from_both_sides_at_once(self):
        streams = dict(stdin=subprocess.DEVNULL, stdout=subprocess.PIPE)
        runs = [start("--json", **streams) for _ in range(3)
                for start in (self.pc.start_on_windows, self.pc.start_in_distro)]
        self.assertEqual([json.loads(run.communicate()[0])["handshake"] for run in runs],
                         ["live"] * 6)


class FromDistro(PCTest):
    def turn_interop_off(self):
        self.distro.append("/etc/wsl.conf", "[interop]\nenabled=false\n")

    def test_under_sudo_it_judges_the_users_terminal(self):
        self.distro.toolkit("12.6")
        self.distro.append("/home/me/.bashrc", "id -u >/tmp/shell-user\n")
        report = self.distro_status(sudo=True)
        self.assertEqual(distros_of(report), [("Ubuntu", "live")])
        self.assertEqual((report["handshake"], self.alarms(report)), ("live", []))
        self.assertEqual(self.distro.path("/tmp/shell-user").read_text(), "1000\n")

    def test_sudo_leaves_nothing_that_blocks_the_user(self):
        os.chown(self.windows.home.parent, 1000, 1000)
        self.distro_status(sudo=True)
        left = [self.windows.home, *self.windows.home.rglob("*")]
        by_wine = [self.windows.home / "facts", *self.windows.home.glob("facts/*")]
        self.assertEqual({path.stat().st_uid for path in left if path not in by_wine}, {1000})

    def test_start_timeout_ends_at_the_mark_even_if_that_is_seen_late(self):
        self.pc.on_windows("config", "set", "wslcuda.startTimeout=1", "wslcuda.probeTimeout=4")
        self.pc.gpu(fault="hang")
        self.assertEqual(self.distro_status()["handshake"], "live")

    def test_another_mount_root(self):
        self.pc.close()
        self.pc = PC(mount="/c")
        for report in self.distro_status(), self.status():
            self.assertEqual(report["handshake"], "live")

    def test_virtiofs_drive(self):
        self.distro.write("/proc/mounts", "drvfsC0 /mnt/c virtiofs rw,relatime 0 0\n")
        self.assertEqual(self.distro_status()["handshake"], "live")

    def test_exe_on_path(self):
        self.windows.program.rename(self.windows.c / "pc/tools")
        self.finds(self.distro_status(), "host.driver", "skip", "was not found")
        self.distro.env["PATH"] += ":/mnt/c/pc/tools"
        self.assertEqual(self.distro_status()["handshake"], "live")

    def test_chosen_home(self):
        report = self.distro_status(env={"WSLCUDA_HOME": "/mnt/c/pc/my home"})
        self.assertEqual(report["handshake"], "live")
        self.assertTrue((self.windows.c / "pc/my home/facts/host.json").exists())
        self.assertFalse(self.windows.home.exists())

    def test_missing_interop_handler(self):
        self.distro.remove("/proc/sys/fs/binfmt_misc/WSLInterop")
        report = self.distro_status()
        self.finds(report, "host.driver", "skip", "interop handler", "PowerShell")
        self.assertEqual(self.failures(report), [])

    def test_mismatch_with_cached_facts_is_skipped(self):
        self.status()
        self.turn_interop_off()
        self.pc.gpu(driver="591.44", sides=["linux"])
        report = self.distro_status()
        self.assertEqual(report["handshake"], "cached")
        self.finds(report, "gpu.version", "skip", "591.44", "581.57")

    def test_another_accounts_files_are_never_run_or_guessed_at(self):
        self.status()
        other = self.windows.c / "users/other/AppData/Local"
        shutil.copytree(self.windows.profile / "AppData/Local", other)
        shutil.rmtree(self.windows.program)
        self.assertEqual(self.distro_status()["handshake"], "cached")
        self.assertEqual([call[0].rpartition("/")[2] for call in self.pc.interop_calls],
                         ["cmd.exe"])
        self.turn_interop_off()
        self.assertEqual(self.distro_status()["handshake"], "absent")


class LoginShell(PCTest):
    def setUp(self):
        super().setUp()
        self.toolkit = self.distro.toolkit("12.6", on_path=False)

    def test_noisy_start_up_file_that_reads_input_and_leaves_a_daemon(self):
        self.distro.append("/home/me/.bashrc", "echo PATH=/nowhere; read x; sleep 600 &\n"
                           f"export SECRET_TOKEN=hunter2 PATH={self.toolkit}/bin:$PATH\n")
        report = self.status()
        self.finds(report, "toolkit.path", "ok")
        self.assertNotIn("hunter2", json.dumps(report))

    def test_shell_that_gives_no_answer(self):
        self.pc.on_windows("config", "set", "wslcuda.probeTimeout=3")
        for line, cause in [("exit", "ended without"), ("sleep 600", "in time")]:
            with self.subTest(line):
                self.distro.write("/home/me/.bashrc", line + "\n")
                report = self.status()
                self.finds(report, "toolkit.path", "skip", cause)
                self.finds(report, "gpu.cuda", "ok")

    def test_start_up_file_that_runs_wslcuda_exe(self):
        exe = self.distro.linux_path(self.windows.exe)
        self.distro.append("/home/me/.bashrc", f"echo >>/tmp/shells; '{exe}'\n")
        self.assertEqual(self.status()["handshake"], "live")
        self.assertEqual(self.distro.path("/tmp/shells").read_text(), "\n")

    def test_zsh_and_fish(self):
        for shell, file, line in [
                ("zsh", ".zshrc", f"export PATH={self.toolkit}/bin:$PATH"),
                ("fish", ".config/fish/config.fish", f"set -x PATH {self.toolkit}/bin $PATH")]:
            with self.subTest(shell):
                copy_program(shell, self.distro.root)
                self.distro.env["SHELL"] = f"/usr/bin/{shell}"
                self.distro.write(f"/home/me/{file}", line + "\n")
                self.finds(self.status(), "toolkit.path", "ok")
