"""Every wslcuda command that a message or a page of the manual names is one that exists."""

import re
import subprocess
import unittest
from pathlib import Path

from sim.workshop import Workshop

ROOT = Path(__file__).resolve().parents[2]
LITERALS = re.compile(r'(?:"(?:[^"\\\n]|\\.)*"\s*)+')
# A command's words end at a sentence's sign, or at a word of PROSE.
WORDS = r"((?: +(?!--(?: |$))[^\s`|&;,#]*[^\s`|&;,#.:)])*)"
PROSE = {"and", "or", "to", "is", "in", "if", "with", "then", "on", "for", "from", "as", "takes",
         "gets", "makes", "brings", "shows", "adds", "needs", "does", "has", "again", "inside",
         "there"}


def help_of(*words):
    return subprocess.check_output([Workshop.current.build / "bin/wslcuda", *words, "--help"],
                                   text=True, env={"LANG": "C"})


def options_by_command():
    listing = help_of().partition("Commands:\n")[2].partition("\n\n")[0]
    names = re.findall(r"^  (disk compact|(?:cache|config) [a-z]+|[a-z]+)", listing, re.MULTILINE)
    return {name: set(re.findall(r"--[a-z-]+", "".join(
        re.findall(r"^  (?:-\w, )?--\S+", help_of(*name.split()), re.MULTILINE))))
        for name in sorted(names, key=len, reverse=True)}


def texts():
    """Gives each with its file, and whether all that follows "wslcuda" in it is a command."""
    for folder in ("shared", "wsl", "win"):
        for path in (ROOT / folder).rglob("*.c"):
            source = re.sub(r"^\s*/\*.*?\*/", "", path.read_text(), flags=re.MULTILINE | re.DOTALL)
            for found in LITERALS.finditer(source):
                text = re.sub(r'"\s+"', "", found[0]).strip().strip('"').replace("\\n", "\n")
                is_advice = re.search(r"advise_wslcuda\([^;\"]*$", source[:found.start()][-99:])
                yield path, f"wslcuda {text}" if is_advice else text, bool(is_advice)
    for path in (ROOT / "shared/data").glob("*.json"):
        for key, text in re.findall(r'"(\w+)": "((?:[^"\\]|\\.)*)"', path.read_text()):
            is_advice = key == "wslcuda" and not text.startswith("optional text")
            yield path, f"wslcuda {text}" if is_advice else text, is_advice
    for path in [*ROOT.glob("README*.md"), *ROOT.glob("docs/*.md")]:
        for block, span in re.findall(r"```(?:sh|powershell)\n(.*?)```|```.*?```|`([^`]+)`",
                                      path.read_text(), re.DOTALL):
            for text in block.splitlines() or [span.replace("\n", " ")]:
                is_bare = re.match(r"[a-z]+ --[a-z]", text) and not text.startswith("wslcuda")
                yield path, f"wslcuda {text}" if is_bare else text, text.startswith("wslcuda ")


def faults_in(text, is_command, options):
    for found in re.finditer(rf"(?<![\w./-])wslcuda(?:\.exe)?{WORDS}", text):
        words = found[1].split()
        name = next((name for name in options if words[:len(name.split())] == name.split()), None)
        is_told_to_run = re.search(r"(?:[Rr]un|[Ss]ee|with|:) $", text[:found.start()])
        if not name and words and re.fullmatch("[a-z]+", words[0]):
            if (is_command or is_told_to_run) and words[0] not in ("cache", "config", *PROSE):
                yield f"wslcuda {words[0]}"
            continue
        for word in words:
            if word in PROSE:
                break
            option = re.match(r"--[a-z][a-z-]*", word)
            known = options[name] if name else options["status"] | {"--version"}
            if option and option[0] not in known and (name or words[0].startswith("-")):
                yield f"wslcuda {name or 'status'} {option[0]}"


class Advice(unittest.TestCase):
    maxDiff = None

    def test_each_command_and_option_that_is_named_exists(self):
        options = options_by_command()
        for text, fault in [("Run wslcuda restore --from x.", "wslcuda restore --from"),
                            ("To go on: wslcuda rebuild", "wslcuda rebuild")]:
            self.assertEqual(list(faults_in(text, False, options)), [fault])
        self.assertEqual([f"{path.relative_to(ROOT)}: {fault}" for path, text, is_command in texts()
                          for fault in faults_in(text, is_command, options)], [])
