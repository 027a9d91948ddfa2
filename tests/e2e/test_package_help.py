"""The man page, and the completions in the real shells."""

import json
import os
import pty
import re
import select
import shutil
import subprocess
import unittest

from sim.pc import STUCK_AFTER_SECONDS

from .packages import SOURCE, built, run, scratch

# What is typed, and the whole line after Tab. The folder holds "my file.json" and "models/".
LINES = {
    "wslcuda veri": "wslcuda verify",
    "wslcuda.exe veri": "wslcuda.exe verify",
    "wslcuda --verb": "wslcuda --verbose",
    "wslcuda config rec": "wslcuda config recommend",
    "wslcuda -d config veri": "wslcuda -d config verify",
    "wslcuda --env=x --json expl": "wslcuda --env=x --json explain",
    "wslcuda explain swap.p": "wslcuda explain swap.persistent",
    "wslcuda fix gpu.smi -y docker.": "wslcuda fix gpu.smi -y docker.gpu",
    "wslcuda plan torch=2.8 cudn": "wslcuda plan torch=2.8 cudnn",
    "wslcuda plan --os wi": "wslcuda plan --os windows",
    "wslcuda config recommend --for=tr": "wslcuda config recommend --for=training",
    "wslcuda config set swap=1GB wslcuda.mi": "wslcuda config set swap=1GB wslcuda.mirror=",
    "wslcuda config unset processo": "wslcuda config unset processors",
    "wslcuda use cud": "wslcuda use cuda=",
    "wslcuda report --format ht": "wslcuda report --format html",
    "wslcuda undo --lang z": "wslcuda undo --lang zh_CN",
    "wslcuda build tens": "wslcuda build tensorflow",
    "wslcuda run -- python my": "wslcuda run -- python my file.json",
    "wslcuda install --mini": "wslcuda install --minimal",
    "wslcuda --replay my": "wslcuda --replay my file.json",
    "wslcuda cache move mo": "wslcuda cache move models/",
    "wslcuda status --env=mo": "wslcuda status --env=models/",
}
# Nothing fits here: a hidden command, another command's option, a file, a word too many.
UNCHANGED = ["wslcuda apply-s", "wslcuda undo --mini", "wslcuda verify my", "wslcuda --distro my",
             "wslcuda explain gpu.smi docker.", "wslcuda fix verify.k", "wslcuda fix -- --dry",
             "wslcuda build tensorflow tens"]
EXPECTED = LINES | {line: line for line in UNCHANGED}


def help_rows(heading, *command):
    """The left column of a part of the program's own help."""
    text = run(built("bin/wslcuda"), *command, "--help", env={"LANG": "C"})
    return re.findall(r"^  (\S.*?)(?:  |$)", text.split(heading)[1].split("\n\n")[0], re.M)


def commands():
    """A second word belongs to the name only in a group, such as config."""
    rows = [row.split() for row in help_rows("Commands:")]
    firsts = [row[0] for row in rows]
    return [" ".join(row[:2]) if firsts.count(row[0]) > 1 else row[0] for row in rows]


def options_of(command):
    return re.findall(r"--[a-z-]+", " ".join(help_rows("Options:", *command.split())))


def plain(line):
    """Without each shell's own way to quote a path."""
    return re.sub(r"\\|'|\./", "", line).strip()


class Help(unittest.TestCase):
    NEEDS = ("powershell",)

    maxDiff = None

    def setUp(self):
        self.home = scratch(self)
        run("cmake", "--install", built(), "--prefix", self.home / ".local")
        self.share = self.home / ".local/share"
        (self.home / "models").mkdir()
        (self.home / "my file.json").touch()
        self.env = {"HOME": str(self.home), "PATH": f"{self.home}/.local/bin:/usr/bin:/bin",
                    "TERM": "xterm", "LANG": "C.UTF-8"}

    def press_tab(self, shell, start):
        """Types each line into the shell on a terminal. `start` makes Ctrl-T show and clear it."""
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        process = subprocess.Popen(["setsid", "--ctty", *shell], stdin=theirs, stdout=theirs,
                                   stderr=theirs, env=self.env, cwd=self.home)
        os.close(theirs)
        self.addCleanup(process.wait)
        self.addCleanup(process.kill)

        def answer_to(keys):
            os.write(ours, keys.encode())
            screen = b""
            while not (shown := re.search(rb"LINE<<([^%]*?)>>", screen)):
                self.assertTrue(select.select([ours], [], [], STUCK_AFTER_SECONDS)[0], screen)
                screen += os.read(ours, 4096)
            return plain(shown[1].decode())

        (self.home / "start").write_text(start)
        answer_to("source ./start\n\x14")
        self.assertEqual({line: answer_to(f"{line}\t\x14") for line in EXPECTED}, EXPECTED)

    def test_package_completes_in_bash(self):
        show = """bind -x '"\\C-t": printf "LINE<<%s>>" "$READLINE_LINE"; READLINE_LINE='\n"""
        load = "source ~/.local/share/bash-completion/completions/wslcuda\n"
        self.press_tab(["bash", "--norc"], show + load)

    def test_package_is_found_by_bash_completion(self):
        script = """. /usr/share/bash-completion/bash_completion
                    _completion_loader wslcuda; complete -p wslcuda"""
        # It cannot take a home with a space in its name.
        found = run("bash", "-c", script, env=self.env | {"HOME": "."}, cwd=self.home)
        self.assertIn("-F _wslcuda", found)

    def test_package_completes_in_zsh(self):
        self.press_tab(["zsh", "--no-rcs"], """
            fpath+=(~/.local/share/zsh/site-functions); autoload compinit; compinit -u -D
            show() { printf 'LINE<<%s>>' "$BUFFER"; BUFFER= }
            zle -N show; bindkey -e; bindkey '^T' show\n""")

    def test_package_completes_in_fish(self):
        # fish also offers near matches, so that only its candidates can be compared.
        script = "source ~/.local/share/fish/vendor_completions.d/wslcuda.fish\n" \
                 "for line in $argv; echo (complete -C $line | cut -f1 | string join '|'); end"
        output = run("fish", "-c", script, *EXPECTED, env=self.env, cwd=self.home)
        lines = {}
        for line, row in zip(EXPECTED, output.splitlines()):
            before, _, typed = line.rpartition(" ")
            [word] = [word for word in row.split("|") if word.startswith(typed)] or [typed]
            lines[line] = f"{before} {word}"
        self.assertEqual(lines, EXPECTED)

    def powershell(self, script, *arguments):
        pwsh = shutil.which("pwsh", path=f"{built('tools/powershell/bin')}:{os.environ['PATH']}")
        if not pwsh:
            self.skipTest("PowerShell comes from conda-forge, and could not be fetched")
        (self.home / ".test.ps1").write_text("$ErrorActionPreference = 'Stop'\n" + script)
        quiet = {"POWERSHELL_TELEMETRY_OPTOUT": "1", "POWERSHELL_UPDATECHECK": "Off",
                 "DOTNET_SYSTEM_GLOBALIZATION_INVARIANT": "1"}
        return run(pwsh, "-NoProfile", "-File", "./.test.ps1", *arguments, env=self.env | quiet,
                   cwd=self.home)

    def test_package_completes_in_powershell(self):
        script = self.share / "wslcuda/wslcuda-completion.ps1"
        # Windows PowerShell would read anything else in the system's code page.
        self.assertTrue(script.read_bytes().isascii())
        output = self.powershell(""". $args[0]
            foreach ($line in $args[1] | ConvertFrom-Json) {
                $found = try { TabExpansion2 $line $line.Length } catch { $null }
                if (-not $found.CompletionMatches) { $line; continue }
                $match = $found.CompletionMatches[0]
                $line.Substring(0, $found.ReplacementIndex) + $match.CompletionText
            }""", script, json.dumps(list(EXPECTED)))
        self.assertEqual(dict(zip(EXPECTED, map(plain, output.splitlines()))),
                         {line: result.rstrip("/") for line, result in EXPECTED.items()})

    def test_package_script_for_real_windows_parses(self):
        self.assertEqual(self.powershell("""$errors = $null
            $null = [Management.Automation.Language.Parser]::ParseFile($args[0], [ref] $null,
                                                                       [ref] $errors)
            $errors.Count""", SOURCE / "tests/packaging/real_windows.ps1"), "0\n")

    def test_package_completes_every_command_with_just_its_options(self):
        script = "for line in $argv; echo (complete -C $line | cut -f1); end"
        names = commands()
        self.assertIn("config recommend", names)
        output = run("fish", "-c", script, *(f"wslcuda {name} --" for name in names), env=self.env)
        self.assertEqual(dict(zip(names, (set(row.split()) for row in output.splitlines()))),
                         {name: set(options_of(name)) for name in names})

    def test_package_man_page_has_every_command_option_and_check(self):
        page = self.share / "man/man1/wslcuda.1"
        self.assertEqual(run("mandoc", "-T", "lint", "-W", "warning", page), "")
        text = re.sub(".\b", "", run("mandoc", "-T", "ascii", page))
        checks = re.findall(r'"id": "(.*?)"', run(built("bin/wslcuda"), "explain", "--json"))
        self.assertIn("gpu.cuda", checks)
        options = {option for command in commands() for option in options_of(command)}
        for name in (*commands(), *options, *checks):
            self.assertRegex(text, rf"\n {{5,7}}(-\w, )?{re.escape(name)}\s")
        self.assertNotRegex(text, "apply-step|@")
