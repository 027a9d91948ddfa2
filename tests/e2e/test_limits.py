"""Each input at its limit, and beyond it, as docs/limits.md states them."""

import json
import re
from pathlib import Path

from sim import software

from .case import PCTest

MB = 1 << 20
# A safety net against cost that explodes, and no test of speed.
CAPS = "ulimit -v 1048576 -t 60"
REPORT = Path(__file__).resolve().parents[1] / "fixtures/format-1/report.json"


def numbered(pattern, count):
    return "".join(pattern.replace("N", str(number)) for number in range(count))


class Limits(PCTest):
    def capped(self, command, files=()):
        self.pc.install_companion()
        for name, content in dict(files).items():
            self.distro.write(name, content, 0o666)
        return self.pc.shell(f"{CAPS}; wslcuda {command}")

    def replay(self, content):
        return self.capped("--verbose --replay /tmp/report", {"/tmp/report": content})

    def test_json_beyond_its_limits(self):
        facts = '{"facts": {"format": 1, %s}}'
        for content, cause in [
                (" " * (32 * MB + 1), "too large"),
                ("[" * MB, "more than 64 levels"),
                ('{"a":' * 65 + "1" + "}" * 65, "more than 64 levels"),
                (facts % ('"x": [' + "{}," * 10_000_000 + "1]"), "more than 2000000 values"),
                (facts % ('"distros": [' + "{}," * 5000 + "{}]"), "more than 5000 items"),
                (facts % ('"lost": [{"missing": ["%s"]}]' % ("a" * (MB + 1))), "more than 1 MB")]:
            with self.subTest(cause):
                self.exits(self.replay(content), 2, cause)
        (self.windows.c / "pc/deep").write_text("[" * MB)
        self.exits(self.pc.on_windows("--replay", r"C:\pc\deep"), 2, "more than 64 levels")
        self.exits(self.capped("--replay /dev/urandom"), 2, "too large")

    def test_a_report_at_its_limits_is_judged(self):
        report = json.loads(REPORT.read_text())
        report["unknown"] = [json.loads("[" * 62 + "]" * 62), "[" * MB, *[{}] * 900_000]
        distro = report["facts"]["distros"][0]["facts"]
        distro["kernel"] = "6" + ".6" * 500_000
        distro["python"] = {
            "searched": True, "environment": {"root": "/ml"},
            "torch": {"installed": "yes", "for_cuda": "yes", "version": "2" + ".8" * 200_000},
            "packages": [{"name": "torch", "version": f"2.{n}"} for n in range(5000)]}
        report["facts"]["distros"] += [{"name": f"d{n}"} for n in range(4999)]
        result = self.replay(json.dumps(report))
        self.assertIn(result.code, (0, 1), result.err)
        self.assertIn("\nd4998\n", result.out)

    def test_a_shared_report_with_long_words_and_many_names(self):
        report = json.loads(REPORT.read_text())
        for text in ("." * MB, "a@" * (MB // 2), numbered("//secretN ", 60_000),
                     numbered("/home/secretN/ ", 50_000)):
            report["facts"]["distros"][0]["facts"]["os_name"] = text
            files = {"/tmp/report": json.dumps(report)}
            shared = self.exits(self.capped("report --replay /tmp/report", files), 0, "581.57")
            self.assertEqual(shared.out.count("secret"), 0)

    def test_a_crowded_config_is_still_read_but_not_edited(self):
        for filler in ("a\n", "memroy=1\n", "dhcp=1\n", "[wsl2]\n", "#\ra\n"):
            content = "[wsl2]\n" + filler * (MB // len(filler) - 20) + "swap=1GB\n"
            with self.subTest(filler):
                shown = self.capped("config show --json --file /tmp/c", {"/tmp/c": content}).json
                self.assertEqual(shown["settings"]["wsl2.swap"]["value"], 1 << 30)
                self.assertIn("more than 2000 lines", shown["problems"][-1]["message"])
                for edit in ("set swap=2GB", "unset swap"):
                    self.assertIn("more than 2000", self.capped(f"config {edit} --file /tmp/c").err)
                self.assertEqual(self.distro.path("/tmp/c").read_bytes(), content.encode())
        self.exits(self.capped("config show --file /tmp/c", {"/tmp/c": "#" * (MB + 1)}), 3,
                   "too large")

    def test_a_config_with_a_megabyte_of_comments_is_edited(self):
        content = "[wsl2]\nswap=0\n" + "# note\n" * (MB // 7 - 10)
        self.exits(self.capped("config set swap=1GB --file /home/me/c", {"/home/me/c": content}), 0)
        self.assertEqual(self.distro.path("/home/me/c").read_text(), content.replace("=0", "=1GB"))

    def test_swap_file_behind_a_crowd_still_keeps_wsl_from_starting(self):
        self.pc.wslconfig("[wsl2]\n" + "a\n" * 9000 + r"swapFile=C:\\pc\\Ubuntu\\ext4.vhdx")
        self.finds(self.status(), "host.wslconfig", "fail", "names the disk of Ubuntu")
        self.assertEqual(self.pc.wsl_calls, [])

    def test_mending_has_a_limit(self):
        for content in ("[boot]\n" + "systemd=true\n" * 300, "; a\n" + "# note\n" * 10_000):
            result = self.capped("fix distro.conf --dry-run", {"/etc/wsl.conf": content})
            self.assertIn("up to 64 KB, 2000 lines and 200 problems", result.text)

    def test_settings_and_profiles_beyond_their_limits(self):
        def with_settings(content):
            self.distro.write("/tmp/home/settings.ini", content)
            self.distro.env["WSLCUDA_HOME"] = "/tmp/home"
            return self.capped("status --local").err
        self.assertIn("more than 50000 lines", with_settings("a=\n" * (MB // 3)))
        self.assertEqual(len(with_settings("a=\n" * 50_000).splitlines()), 21)
        self.distro.remove("/tmp/home/settings.ini")
        for profile, pins, cause in [
                ("#" * (MB + 1), "", "too large"),
                ("\n" * 50_001, "", "more than 50000 lines"),
                (numbered("[toolkit N]\ncuda=12.6\n", 2001), "", "may have 2000 sections"),
                ("[environment]\n" + "pip=p\n" * 9000, "a\n" * 100_000, "more than 200000 lines"),
                ("[environment]\n" + "pip=p\n" * 9000, "a" * MB, "16 MB in all")]:
            files = {"/tmp/p/profile.ini": profile, "/tmp/p/p": pins}
            with self.subTest(cause):
                self.exits(self.capped("restore /tmp/p/profile.ini --dry-run", files), 2, cause)

    def test_an_activation_beyond_its_limits_is_unclear(self):
        environment = software.Environment(self.distro, active=False)
        for script, is_unclear in [
                (numbered("vN=$vN\n", 49_000), False),
                ("a=" + "${a:-" * 100_000, False),
                (numbered("vN=\n", 50_001), True),
                ("a=" + "x" * 60_000 + "\n" + "b=$a\n" * 40_000, True),
                ("#" * (MB + 1), True)]:
            result = self.capped(f"--local --json --env {environment.root}",
                                 {f"{environment.root}/bin/activate": script})
            python = result.json["facts"]["distros"][0]["facts"]["python"]
            self.assertEqual(python["activation_unclear"], is_unclear, script[:20])

    def test_a_distros_files_at_their_limit(self):
        def filled(pattern):
            return numbered(pattern, MB // (len(pattern) + 5))
        environment = software.Environment(self.distro)
        environment.torch("2.8.0", "12.6")
        root = self.distro.toolkit("12.6")
        mounts = self.distro.path("/proc/mounts").read_text()
        result = self.capped("--json", {
            "/proc/mounts": filled("tmpfs /run/N tmpfs rw 0 0\n") * 4 + mounts,
            "/proc/swaps": "Filename\n" + filled("/N file 1 0 0\n"),
            "/etc/fstab": filled("/fN none swap\n"),
            "/etc/wsl.conf": "[boot]\ncommand=" + "/up " * 200_000,
            "/up": "swapon /a\n" * 6000,
            "/etc/ld.so.conf": filled("/N\n"),
            "/var/lib/dpkg/status": filled("Package: pN\nVersion: 1\n\n") * 30,
            f"{root}/include/crt/host_config.h": "#if " * MB,
            f"{environment.site}/torch-2.8.0+cu126.dist-info/METADATA":
                "Requires-Dist: numpy~=1" + ".1" * MB})
        self.assertEqual(result.json["handshake"], "live", result.err)
        self.finds(result.json, "gpu.cuda", "ok")


class ControlCharacters(PCTest):
    def test_none_from_any_fact_reaches_the_text_report(self):
        def poisoned(value):
            if isinstance(value, dict):
                return {key: poisoned(item) for key, item in value.items()}
            if isinstance(value, list):
                return [poisoned(item) for item in value]
            # The names of states are plain words, and must stay as they are.
            is_text = isinstance(value, str) and not re.fullmatch("[a-z_2]+", value)
            return value + "\x1b[2J\x9b\r\x07\u202e\u2067\nFORGED" if is_text else value
        self.distro.toolkit("12.6", on_path=False)
        software.Environment(self.distro).torch("2.8.0", "12.6")
        software.Environment(self.distro, "/home/me/other", active=False).jax("0.4.30")
        facts = poisoned(self.status()["facts"])
        for freshness, obstacle in [("live", "none"), ("cached", "wsl_error"),
                                    ("cached", "no_reply"), ("cached", "no_home")]:
            for contact in (facts["host_contact"], facts["distros"][0]["contact"]):
                contact.update(freshness=freshness, obstacle=obstacle)
            self.distro.write("/tmp/report", json.dumps({"facts": facts}))
            shown = self.pc.in_distro("--verbose", "--replay", "/tmp/report").out
            self.assertIn("<1B>[2J", shown)
            self.assertNotRegex(shown, "[\x00-\x09\x0b-\x1f\x7f-\x9f\u202e\u2067]|\nFORGED")
