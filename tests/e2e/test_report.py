"""report, setup and --lang."""

import html
import re
import subprocess
import unicodedata

from sim.distro import GIB
from sim.software import Environment, full_toolkit, linux_driver

from .changes import BASHRC, ChangeTest

SECRETS = ("Zo", "王", "alice", "lab-pc7", "hunter2", "ghp_", "nas.corp", "5E:BB", "Bob", "/me/")
MARKUP = "<img src=x>|@all*`"


class Reports(ChangeTest):
    def setUp(self):
        super().setUp()
        linux_driver(self.distro)
        full_toolkit(self.distro, "12.6")
        Environment(self.distro, f"/home/me/alice_{MARKUP}").torch("2.8.0", "12.8")
        self.distro.append(BASHRC, "export LD_LIBRARY_PATH=/usr/lib/x86_64-linux-gnu\n"
                                   f"export PATH=$PATH:/home/alice/bin:/opt/ghp_{'a' * 30}\n")
        self.distro.write("/etc/wsl.conf", (
            "# Bob's machine\n[network]\nhostname=lab-pc7\n[user]\ndefault=me\n[boot]\n"
            'command="mount //nas.corp/x /x -p hunter2; swapon /swapfile"\n'))
        self.pc.wslconfig(("[wsl2]\r\nmemory=12GB # for Bob\r\nmacAddress=5E:BB:F6:9E:EE:FA\r\n"
                           "kernelCommandLine=password=hunter2\r\nswap=8gb\r\n").encode("utf-16"))

    def report(self, form, run=None):
        return self.exits((run or self.pc.on_windows)("report", "--format", form), 0).out

    def test_nothing_personal_is_left_and_the_replay_judges_alike(self):
        status = self.status()
        for run in (self.pc.on_windows, self.pc.in_distro):
            self.distro.write("/tmp/report", self.report("json", run))
            replayed = self.pc.in_distro("--replay", "/tmp/report", "--json")
            self.assertEqual(replayed.out, self.text_of("/tmp/report"))
            self.assertEqual(*([(check["id"], check["status"]) for check in report["checks"]]
                               for report in (status, replayed.json)))
            config = bytes.fromhex(replayed.json["facts"]["host"]["wslconfig"]["content"]["hex"])
            texts = (str(replayed.json), config.decode("utf-16"), self.report("markdown", run),
                     html.unescape(self.report("html", run)))
            for secret in (*SECRETS, self.distro.guid[1:9]):
                self.assertEqual([text.partition(secret)[0][-80:]
                                 for text in texts if secret in text], [], secret)

    def test_measured_text_stays_text(self):
        page, markdown = self.report("html"), self.report("markdown")
        self.assertTrue(page.isascii())
        self.assertIn(MARKUP, html.unescape(page))
        self.assertNotRegex(page, r'<img|<script|<link|(src|href)="[^#]|url\(')
        prose = [line for line in markdown.splitlines() if not line.startswith("    ")]
        self.assertNotRegex("\n".join(prose), r"(?<!\\)<img|@all")
        self.assertEqual({len(re.findall(r"(?<!\\)\|", line))
                         for line in prose if line[:1] == "|"}, {4})

    def test_the_page_marks_the_first_broken_link_and_draws_both_sizes(self):
        self.distro.memory(6 * GIB, ("/dev/sdc", "partition", 3 * GIB))
        page = self.report("html")
        links = re.findall(r'<li class="(.*?)"><b>(.*?)</b>', page)
        self.assertEqual(links[:4], [("ok", "GPU"), ("ok", "Windows driver"), (links[2][0], "WSL"),
                                     ("fail broken", "Libraries")])
        self.assertEqual([title for _, title in links[4:]],
                         ["Toolkit", "Packages", "PyTorch 2.8.0+cu128"])
        self.assertEqual(re.findall(r'width:([\d.]+)%"', page), ["100.0", "48.7", "25.0", "25.0"])
        self.pc.gpu(cards=[])
        self.windows.remove_driver_files()
        self.assertIn('<li class="fail broken"><b>GPU', self.report("html"))

    def test_an_unknown_format_is_refused(self):
        self.exits(self.pc.in_distro("report", "--format", "pdf"), 2, "markdown, html and json")


class Setup(ChangeTest):
    def test_the_command_follows_an_upgrade_outlives_an_uninstall_and_can_be_undone(self):
        before = self.snapshot()
        self.exits(self.pc.on_windows("setup"), 2, "--yes")
        self.exits(self.pc.on_windows("setup", "--yes"), 0, "new terminal")
        self.assertFalse(self.pc.on_windows("setup", "--yes", "--json").json["changed"])
        self.assertIn('"handshake": "live"', self.pc.shell("wslcuda --json").out)
        version = self.in_new_terminal("wslcuda --version")
        original = self.windows.program / "wslcuda"
        program = original.read_bytes()
        original.chmod(0o644)
        self.assertEqual(self.in_new_terminal("wslcuda --version"), version)
        original.write_text("#!/bin/sh\necho upgraded\n")
        original.chmod(0o755)
        self.assertEqual(self.in_new_terminal("wslcuda --version"), "upgraded")
        original.unlink()
        self.assertEqual(self.in_new_terminal("wslcuda --version"), version)
        original.write_bytes(program)
        original.chmod(0o755)
        self.exits(self.pc.on_windows("undo", "--yes"), 0)
        self.assertEqual(self.snapshot(), before)


def columns(text):
    return sum(1 + (unicodedata.east_asian_width(character) in "WF") for character in text)


def is_chinese(text):
    return bool(re.search("[\u4e00-\u9fff]{3}", text))


class Chinese(ChangeTest):
    def test_the_option_then_the_variable_then_the_system_choose(self):
        for args, env, expected in [
                ([], {"LANG": "zh_CN.UTF-8"}, True), ([], {"LANG": "zh_TW.UTF-8"}, False),
                ([], {"LANG": "zh_CN.UTF-8", "LC_ALL": "C"}, False), (["--lang=zh-CN"], {}, True),
                (["--lang", "en"], {"WSLCUDA_LANG": "zh"}, False),
                ([], {"WSLCUDA_LANG": "zh"}, True)]:
            for words in (["--help"], ["statsu"]):
                said = self.pc.in_distro(*words, *args, env=env).text
                self.assertEqual(is_chinese(said), expected, said)
        # Wine takes its language from this locale, which need not be installed.
        workshop = self.pc.workshop
        process = workshop.wine(workshop.build / "bin/wslcuda.exe", "--help", cwd="/",
                                env={"LC_ALL": "zh_CN.UTF-8"}, stdout=subprocess.PIPE)
        self.assertTrue(is_chinese(process.communicate()[0].decode()))
        self.exits(self.pc.on_windows("--lang", "fr"), 2, "en and zh")

    def test_both_sides_say_the_same_and_scripts_see_the_same_names(self):
        self.pc.gpu(driver="472.12", cuda=11040)
        full_toolkit(self.distro, "12.6")
        english, chinese = self.status(), self.status("--lang", "zh")
        self.assertEqual(chinese["facts"].keys(), english["facts"].keys())
        for ours, theirs in zip(chinese["checks"], english["checks"]):
            self.assertEqual((ours.keys(), ours["id"], ours["status"], ours["commands"]),
                             (theirs.keys(), theirs["id"], theirs["status"], theirs["commands"]))
        self.assertEqual(*([check["summary"] for check in report["checks"]
                            if "disk" not in check["id"]]
                           for report in (chinese, self.distro_status("--lang", "zh"))))

    def test_a_command_that_is_passed_on_answers_in_that_language(self):
        for result in (self.pc.on_windows("use", "cuda=9.0", env={"WSLCUDA_LANG": "zh"}),
                       self.pc.in_distro("config", "set", "memory=x", env={"LANG": "zh_CN.UTF-8"})):
            self.assertTrue(is_chinese(result.err), result.err)

    def test_columns_line_up_and_lines_fit_the_terminal(self):
        self.distro.memory(8 * GIB, ("/swapfile", "file", 2 * GIB))
        screen = self.in_terminal("--lang", "zh", "--local", "-v", env={"NO_COLOR": "1"},
                                  width=70)[1]
        rows = re.findall(r"(?m)^  (?:ok|warn|fail|skip) +\S+(?: \S+)*?  +", screen)
        self.assertGreater(len(rows), 8)
        self.assertEqual({columns(row) for row in rows}, {29})
        self.assertEqual([line for line in screen.splitlines()
                          if is_chinese(line) and columns(line) > 70], [])
        code, screen = self.in_terminal("--lang", "zh", "setup", typed="是\n")
        self.assertEqual(code, 0, screen)
