"""Runs one command with one fault after another, and judges what each leaves behind."""

import dataclasses
import json
import math
import re

from .machines import FOLDER

KINDS = ("error", "full", "busy", "kill")
KILLED = (-9, 137)
OWN = re.compile(r"/home/me/\.local(/state.*)?|profile/AppData/Local/wslcuda(?!/settings\.ini).*")
OWN_LITTER = re.compile(r".*(/journal/.*(\.tmp|\.unfinished|step\.json)|\.wslcuda-[a-z]+)")
MOST_UNDOS = 12


class Broken(AssertionError):
    pass


def require(condition, complaint, result=None):
    if not condition:
        raise Broken(complaint + (f"\n[exit code {result.code}]\n{result.text}" if result else ""))


def of_user(files):
    return {name: value for name, value in files.items() if not OWN.fullmatch(name)}


def below(files, folder):
    return {name: value for name, value in files.items() if f"{name}/".startswith(f"{folder}/")}


def differences(files, expected):
    return sorted(name for name in files | expected if files.get(name) != expected.get(name))


def require_same(files, expected, when, result):
    names = differences(of_user(files), expected)
    require(not names, f"{when}, these are wrong: " + ", ".join(
        f"{name} = {files.get(name)!r:.300}" for name in names[:4]), result)


@dataclasses.dataclass
class Scenario:
    name: str
    machine: type
    prepare: callable  # takes the machine, and returns the command's words
    victim: str  # the first word of the process that meets the faults
    side: int = 0  # where that runs: 0 in the distro, 1 on Windows
    scope: str = ""  # if given, only calls on paths that hold it fail
    folders: tuple = ()  # each is old or new as a whole
    in_place: tuple = ()  # may be between old and new until the next run
    has_parts: bool = False  # one part can fail while the others go on


class Sweep:
    """Old is what the user's files are before the command, and new what a clean run leaves."""

    def __init__(self, scenario):
        self.scenario, self.machine = scenario, scenario.machine()
        self.points, self.failures, self.recovered = dict.fromkeys(KINDS, 0), [], []

    def begin(self):
        machine = self.machine
        self.words = self.scenario.prepare(machine)
        machine.hand_over_home()
        machine.save("old")
        self.now = self.start = machine.files()
        result = self.run(self.words)
        self.old, self.new = of_user(self.start), of_user(self.now)
        self.judge_clean_run(result)

    def judge_clean_run(self, result):
        require(result.code == 0 and self.old != self.new, "The command does nothing.", result)

    def run(self, words, order=""):
        self.machine.order_fault(order, self.scenario.side)
        result = self.machine.run(*words)
        self.now = self.machine.files()
        return result

    def run_with_fault(self, kind, number):
        self.machine.load("old", differences(self.now, self.start))
        scenario = self.scenario
        return self.run(self.words, f"{kind} {number} {scenario.victim} {scenario.scope}")

    def try_point(self, kind, number):
        """Returns whether the run got as far as that call."""
        result = self.run_with_fault(kind, number)
        self.call = next((line[1:] for line in self.machine.calls() if line[0] == "!"), None)
        if not self.call:
            return False
        self.points[kind] += 1
        try:
            require(result.code in (0, 1, 2, 3) or (kind == "kill" and result.code in KILLED),
                    "It crashed.", result)
            self.judge_own_files(result)
            self.judge(result, kind)
            # What the next run does depends on the files alone.
            if self.now not in self.recovered:
                self.recovered.append(self.now)
                self.recover()
        except Broken as complaint:
            point = f"{self.scenario.name}:{kind}:{number}"
            self.failures.append(f"{point} at {self.call}\n{complaint}")
        return True

    def go(self, stop, kind, first=1, stride=1, last=math.inf):
        number = first
        while number <= last and not stop.is_set() and self.try_point(kind, number):
            number += stride

    def judge_own_files(self, result):
        for name, value in self.now.items():
            is_file = isinstance(value, tuple)
            if is_file and name.endswith((".json", ".request", ".reply")) and OWN.fullmatch(name):
                try:
                    json.loads(re.sub(rb'"stamp": \*', b'"stamp": 0', value[0]))
                except ValueError:
                    require(False, f"{name} is torn.", result)

    def judge(self, result, kind):
        scenario, old, new = self.scenario, self.old, self.new
        # Working files may lie about until the next run.
        files = {name: value for name, value in of_user(self.now).items()
                 if name in old or name in new}
        unsettled = scenario.in_place if kind != "error" or scenario.has_parts else ()
        for name in differences(files, old):
            require(files.get(name) == new.get(name) or name.startswith(unsettled),
                    f"{name} is neither old nor new: {files.get(name)!r:.300}", result)
        for folder in scenario.folders:
            require(below(self.now, folder) in (below(old, folder), below(new, folder)),
                    f"{folder} is neither old nor new.", result)
        if "The next change or undo tidies up" in result.text:
            files = {name: value for name, value in files.items()
                     if value != FOLDER or name in (new if result.code == 0 else old)}
        if result.code == 0:
            promised = self.promised(result, kind, files)
            require_same(files, promised, "It claims success, but", result)
        if re.search(r"Nothing was (changed|installed)", result.text) and not scenario.has_parts:
            require_same(files, old, "It claims to have changed nothing, but", result)

    def promised(self, result, kind, files):
        """A check that cannot look offers no repair, so a fix answers for what it has shown."""
        may_be_blind = kind == "busy" or self.call.startswith(("fork", "CreateProcess"))
        if "fix" not in self.words or ("Done." in result.text and not may_be_blind):
            return self.new
        shown = re.findall(r"(?m)^[IO]n \w+, (?:change|create) .*[/\\]([^,:]+)[,:]", result.text)
        return files | {name: value for name, value in self.new.items()
                        if name.rpartition("/")[2] in shown}

    def require_settled(self, expected, when, result):
        require_same(self.now, expected, when, result)
        litter = [name for name in self.now if OWN_LITTER.fullmatch(name)]
        require(not litter, f"{when}, there is litter: {litter}", result)

    def undo_all(self, when):
        words = ["distro"] * (self.words[0] == "distro") + ["undo", "--yes"]
        for _ in range(MOST_UNDOS):
            result = self.run(words)
            require(result.code == 0, f"{when}, undo fails.", result)
            if not any(re.search(r"/journal/\d+-\*\.json$", name) for name in self.now):
                break
        if self.scenario.victim == "from-windows":
            # Windows has no entry for a change that the distro did not get to journal.
            require_same(self.now, self.old, f"{when} and undone", result)
            result = self.run(["distro", *words])
        self.require_settled(self.old, f"{when} and undone", result)

    def finish(self):
        result = self.run(self.words)
        require(result.code == 0 or "exists already" in result.text, "The next run fails.", result)
        self.require_settled(self.new, "After the next run", result)

    def recover(self):
        if "undo" in self.words:
            return self.finish()
        hit = self.now
        self.machine.save("hit")
        self.finish()
        self.undo_all("Run again")
        self.machine.load("hit", differences(self.now, hit))
        self.undo_all("Left as it was")


class EnvironmentSweep(Sweep):
    """A half-built environment may hold the user's work by now, so it is named and not deleted."""

    def recover(self):
        self.said = ""
        super().recover()

    def require_settled(self, expected, when, result):
        self.said += result.text
        is_named = re.search("was not finished|is now in", self.said)
        spared = re.compile(r"/home/me/venvs(/.*\.earlier-.*)?" if expected is self.new else
                            r"/home/me/venvs(/.*)?")
        files = self.now
        if is_named and not self.could_remove_it:
            self.now = {name: value for name, value in files.items()
                        if name in expected or not spared.fullmatch(name)}
        try:
            super().require_settled(expected, when, result)
        finally:
            self.now = files

    def judge(self, result, kind):
        self.could_remove_it = kind not in ("kill", "busy")
        super().judge(result, kind)


class HandshakeSweep(Sweep):
    """The cache starts with the facts of driver OLD, and the machine has driver NEW."""

    OLD, NEW = "560.94", "581.57"

    def judge_clean_run(self, result):
        require(result.json["handshake"] == "live", "There is no handshake.", result)
        self.clean = self.now

    def judge(self, result, kind):
        require_same(self.now, self.old, "After a status", result)
        for name, value in self.now.items():
            if "/profiles/" in name and not re.search(r"\.tmp|-claim$", name):
                require(value in (self.start.get(name), self.clean.get(name)),
                        f"{name} is neither old nor new: {value!r:.300}", result)
        if result.code in KILLED:
            return
        require(result.code in (0, 1), "There is no report.", result)
        is_live = result.json["handshake"] == "live"
        require(not is_live or self.OLD not in json.dumps(result.json["facts"]),
                "Old facts are shown as live.", result)
        require(not is_live or self.NEW in result.out, "Live facts are missing.", result)

    def recover(self):
        self.machine.let_days_pass()
        result = self.run(self.words)
        require(result.json["handshake"] == "live", "The next run has no handshake.", result)
        self.require_settled(self.old, "After the next run", result)
        wrong = [name for name in differences(self.now, self.clean) if "/profiles/" in name]
        require(not wrong, f"After the next run, these are wrong: {wrong}", result)
        litter = [name for name in self.now if re.search(r"/exchange/|\.tmp", name)]
        require(not litter, f"Days later there is still litter: {litter}", result)
        stale = [name for name, value in self.now.items()
                 if "/facts/" in name and self.OLD.encode() in value[0]]
        require(not stale, f"The next run leaves old facts in {stale}.", result)
