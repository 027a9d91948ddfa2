"""Help, output and saved reports."""

import re
import subprocess
from pathlib import Path

from .case import PCTest

DOCS = Path(__file__).resolve().parents[2] / "docs"


class CommandLine(PCTest):
    def test_both_programs_have_the_same_help_and_version(self):
        for args in (["--help"], ["--version"], ["config", "set", "--help"], ["explain"]):
            self.assertEqual(self.exits(self.pc.on_windows(*args), 0).out,
                             self.pc.in_distro(*args).out)

    def test_every_check_is_explained_and_documented(self):
        manual = (DOCS / "checks.md").read_text()
        for check in self.pc.in_distro("explain", "--json").json["checks"]:
            self.exits(self.pc.in_distro("explain", check["id"]), 0, check["id"])
            self.assertIn(f"`{check['id']}`", manual)
        self.exits(self.pc.in_distro("explain", "gpu.cudda"), 2, "gpu.cuda?")

    def test_every_option_is_documented(self):
        manual = "".join(page.read_text() for page in DOCS.glob("*.md"))
        for command in ("status", "plan", "verify", "undo", "config recommend", "fix", "install",
                        "save", "restore", "backup", "build", "run", "report", "setup"):
            text = self.pc.in_distro(*command.split(), "--help").out
            for option in re.findall(r"--[a-z-]+", text):
                self.assertIn(option, manual)

    def test_errors_go_to_standard_error(self):
        result = self.exits(self.pc.on_windows("statsu"), 2, '"status"')
        self.assertEqual(result.out, "")

    def test_colour_only_on_a_terminal(self):
        self.assertIn("\x1b[", self.in_terminal()[1])
        self.assertNotIn("\x1b", self.in_terminal(env={"NO_COLOR": "1"})[1])
        self.assertNotIn("\x1b", self.pc.in_distro().text + self.pc.on_windows().text)

    def test_lost_output_is_an_error(self):
        with open("/dev/full", "w") as full:
            run = self.pc.start_in_distro("--json", stdin=subprocess.DEVNULL, stdout=full,
                                          stderr=subprocess.DEVNULL)
        self.assertEqual(run.wait(), 3)

    def test_replay_gives_the_same_report_on_the_other_side(self):
        self.windows.build = 19043
        self.pc.wslconfig("[wsl2]\nmemory=8gb #内存\n".encode("gbk"))
        saved = self.pc.on_windows("--json").out
        self.assertTrue(saved.isascii())
        self.windows.build, self.pc.wsl_calls = 22631, []
        for encoding in ("utf-8", "utf-8-sig", "utf-16"):  # PowerShell's > writes the last
            self.distro.write("/tmp/saved", saved.replace("\n", "\r\n").encode(encoding))
            replayed = self.exits(self.pc.in_distro("--json", "--replay", "/tmp/saved"), 1)
            self.assertEqual(replayed.out, saved)
        self.assertEqual(self.pc.wsl_calls + self.pc.interop_calls, [])

    def test_replay_of_something_else_names_the_cause(self):
        for content, cause in [("", "empty"), ('{"facts": {"for', "not valid JSON"),
                               ("[]", "not an object"), ("{}", '"facts"'),
                               ('{"facts": {"format": 1}}', "neither side"),
                               ('{"facts": {"format": 1, "host": {"taken_at": "x"}}}', "freshness"),
                               ('{"facts": {"format": 9}}', "newer wslcuda")]:
            self.distro.write("/tmp/saved", content)
            self.exits(self.pc.in_distro("--replay", "/tmp/saved"), 2, cause)
        self.exits(self.pc.in_distro("--replay", "/tmp/none"), 2, "does not exist")

    def test_companion_needs_glibc_alone(self):
        needed = subprocess.check_output(["objdump", "-p", self.windows.program / "wslcuda"])
        self.assertLessEqual(set(re.findall(rb"NEEDED +(\S+)", needed)),
                             {b"libc.so.6", b"libdl.so.2"})

    def test_exe_needs_system_libraries_alone(self):
        imports = subprocess.check_output(["objdump", "-p", self.windows.program / "wslcuda.exe"])
        self.assertEqual(set(re.findall(rb"dll name: (\S+)", imports.lower())),
                         {b"kernel32.dll", b"advapi32.dll", b"msvcrt.dll"})
