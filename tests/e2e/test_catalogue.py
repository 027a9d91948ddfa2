"""The catalogues in locale/ against the messages in the source. No program is run."""

import ast
import json
import re
import shutil
import subprocess
import tempfile
import unittest
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CATALOGUES = sorted((ROOT / "locale").glob("*.po"))

STRINGS = r'((?:".*"\n)+)'
PLACEHOLDER = re.compile(r"%(?:(\d+)\$)?([-+#0-9.*]*(?:hh?|ll?|z)?[cdiouxXefgs])")
# What may stand next to a word that is typed, without being part of it.
BEFORE, AFTER = r"(?<![\w-])", r"(?![\w-])"


def entries_of(text):
    """Returns {English: translation} of a gettext file, without its header."""
    entries = {}
    for pair in re.findall(f"^msgid {STRINGS}msgstr {STRINGS}", text, re.MULTILINE):
        english, translation = (ast.literal_eval(f"({strings})") for strings in pair)
        entries[english] = translation
    entries.pop("", None)
    return entries


def update(root, *options):
    done = subprocess.run([root / "locale/update", *options], capture_output=True, encoding="utf-8")
    assert done.returncode == 0, done.stderr
    return done.stdout


def names_in(table):
    """Returns the first member of each row in a table of the source."""
    return re.findall(r'^ +\{"([a-z][a-z0-9. -]*)",', (ROOT / table).read_text(), re.MULTILINE)


def typed_words_pattern():
    """Matches what a reader would type: commands, options, check ids, variables and addresses."""
    command = "|".join(names_in("shared/cli/commands.c"))
    check = "|".join(map(re.escape, names_in("shared/checks/catalog.c")))
    kinds = [rf"wslcuda(?:\.exe)? (?:{command})", r"--[a-z][a-z-]*", check,
             r"[A-Z]+(?:_[A-Z]+)+", r"https://[\w./-]*[\w/]"]
    return re.compile(f"{BEFORE}(?:{'|'.join(kinds)}){AFTER}", re.ASCII)


TYPED_WORDS = typed_words_pattern()


def arguments_of(text):
    """Returns (position, conversion) for each placeholder, or None if only some are numbered."""
    found = PLACEHOLDER.findall(text)
    if len({bool(number) for number, _ in found}) > 1:
        return None
    return sorted((int(number or place), conversion)
                  for place, (number, conversion) in enumerate(found, 1))


def margins_of(text):
    return text[:len(text) - len(text.lstrip())], text[len(text.rstrip()):]


def faults_of_entry(english, translation):
    if not translation.strip():
        yield "not translated"
        return
    if arguments_of(english) != arguments_of(translation):
        yield "placeholders differ"
    elif english.count("%") != translation.count("%"):
        yield "stray %"
    if margins_of(english) != margins_of(translation):
        yield "outer white space differs"
    for word in TYPED_WORDS.findall(english):
        if not re.search(BEFORE + re.escape(word) + AFTER, translation, re.ASCII):
            yield f"lacks {word}"


def faults_of(catalogue, messages):
    """Returns (fault, English) for all that is wrong with a catalogue."""
    faults = [("missing", english) for english in messages if english not in catalogue]
    for english, translation in catalogue.items():
        found = faults_of_entry(english, translation) if english in messages else ["stale"]
        faults += [(fault, english) for fault in found]
    return faults


class Catalogues(unittest.TestCase):
    def test_every_message_is_translated_faithfully(self):
        messages = entries_of(update(ROOT, "--template"))
        self.assertIn("Go ahead?", messages)
        self.assertIn("zh_CN.po", [path.name for path in CATALOGUES])
        for path in CATALOGUES:
            faults = faults_of(entries_of(path.read_text(encoding="utf-8")), messages)
            if faults:
                self.fail(f"Run locale/update, then mend {path.name}:\n" +
                          "\n".join(f"{fault}: {english!r}" for fault, english in faults))

    def test_each_is_plain_gettext(self):
        for path in CATALOGUES:
            subprocess.run(["msgfmt", "--check-format", "--output-file=/dev/null", path],
                           check=True)
            extras = re.findall(r"^(?:#[~:|]|#,.*fuzzy|msgctxt|msgid_plural).*",
                                path.read_text(encoding="utf-8"), re.MULTILINE)
            self.assertEqual(extras, [], path.name)


class CatalogueRules(unittest.TestCase):
    def finds(self, english, translation, *faults):
        self.assertEqual(faults_of({english: translation}, [english]),
                         [(fault, english) for fault in faults])

    def test_a_missing_an_empty_and_a_stale_entry(self):
        self.assertEqual(faults_of({"Old.": "旧。"}, ["New."]),
                         [("missing", "New."), ("stale", "Old.")])
        self.finds("Done.", "", "not translated")

    def test_placeholders(self):
        english = "line %lld of %.80s"
        self.finds(english, "第 %lld 行，%.80s")
        self.finds(english, "%2$.80s 第 %1$lld 行")
        for wrong in ("%.80s 第 %lld 行", "第 %d 行，%.80s", "第 %lld 行，%s", "第 %lld 行",
                      "%lld %.80s %s", "%2$.80s %lld", "%1$lld %.80s", "%1$.80s %2$lld",
                      "%1$lld %3$.80s"):
            self.finds(english, wrong, "placeholders differ")
        self.finds("Half of it.", "其中的 50%。", "stray %")
        self.finds("%LOCALAPPDATA% is not set.", "未设置 %LOCALAPPDATA%。")

    def test_outer_white_space(self):
        self.finds("\n  Problems\n", "\n  问题\n")
        for wrong in ("  问题\n", "\n问题\n", "\n  问题", "\n  问题\n\n"):
            self.finds("\n  Problems\n", wrong, "outer white space differs")

    def test_words_that_are_typed(self):
        self.finds("Add --yes.", "请加上 --yes。")
        self.finds("Add --yes.", "请加上 —yes。", "lacks --yes")
        self.finds("Add --for.", "请加上 --force。", "lacks --for")
        self.finds("See host.wsl.", "见 host.wslconfig。", "lacks host.wsl")
        self.finds("Run wslcuda undo.", "请运行 wslcuda 撤销。", "lacks wslcuda undo")
        self.finds("See wslcuda cache move.", "见 wslcuda cache。", "lacks wslcuda cache move")
        self.finds("Set CUDA_HOME.", "请设置 CUDA HOME。", "lacks CUDA_HOME")
        self.finds("See https://a.example/b.", "见 https://a.example/", "lacks https://a.example/b")
        self.finds("Run wslcuda again.", "请再次运行 wslcuda。")


class CatalogueUpdate(unittest.TestCase):
    def test_it_keeps_adds_and_drops_and_sees_through_macros(self):
        root = Path(self.enterContext(tempfile.TemporaryDirectory()))
        files = {
            "shared/a.c": '#include "wsl/z.h"\nf(TR("Kept.\\n"), TR("No " LIB " here."), "raw");\n',
            "shared/message.h": "#pragma once\n#define TR(text) text\n#define TR_LATER(t) t\n",
            "win/b.c": 'char *table[] = {TR_LATER("It is gone " "now.")};\n',
            "wsl/z.h": '#define LIB "/usr/lib"\n',
            "shared/data/sources.json": json.dumps({
                "sources": {"about": "", "type": "Source", "columns": {"key": "text"},
                            "becomes": "nothing", "rows": [{"key": "manual"}]},
                "codes": {"about": "", "type": "Code", "columns": {"meaning": "message"},
                          "rows": [{"meaning": 'A "row".', "source": "manual"}]}}),
            "locale/xx.po": 'msgid ""\nmsgstr "Content-Type: text/plain; charset=UTF-8\\n"\n\n'
                            'msgid "It is gone."\nmsgstr "没了。"\n\n'
                            'msgid "Kept.\\n"\nmsgstr "保留。\\n"\n'}
        for name, text in files.items():
            (root / name).parent.mkdir(exist_ok=True)
            (root / name).write_text(text, encoding="utf-8")
        shutil.copy(ROOT / "locale/update", root / "locale")
        shutil.copytree(ROOT / "scripts/tables", root / "scripts/tables")

        update(root)
        text = (root / "locale/xx.po").read_text(encoding="utf-8")
        self.assertEqual(list(entries_of(text).items()),
                         [("Kept.\n", "保留。\n"), ("No /usr/lib here.", ""), ("It is gone now.", ""),
                          ('A "row".', "")])
        self.assertNotIn("没了", text)
        update(root)
        self.assertEqual((root / "locale/xx.po").read_text(encoding="utf-8"), text)
