"""Where a sweep runs: machines whose files can be read at a glance, saved and put back."""

import copy
import os
import re
import shutil
import stat
import subprocess
import tempfile
import uuid
from pathlib import Path

from sim.distro import Distro
from sim.pc import COMPANION, PC, Result
from sim.workshop import Workshop, copy_program

from e2e.changes import SUDO

FOLDER = "a folder"
CHANCE = re.compile(rb'[0-9a-f]{32}|[0-9a-f]{8}(?=\.tmp)|(?<=earlier-)\w{4}|(?<="stamp": )\d+'
                    rb'|\d{4}-?\d\d-?\d\dT[\d:]+Z')


def without_chance(data):
    """Two runs differ in their ids and times."""
    return CHANCE.sub(b"*", data)


def read_tree(folder, name, found):
    for entry in os.scandir(folder):
        key = without_chance(os.fsencode(f"{name}/{entry.name}")).decode()
        status = entry.stat(follow_symlinks=False)
        if stat.S_ISLNK(status.st_mode):
            found[key] = f"a link to {os.readlink(entry)}"
        elif stat.S_ISDIR(status.st_mode):
            found[key] = FOLDER
            read_tree(entry, key, found)
        else:
            content = Path(entry).read_bytes()
            if key.endswith("/shell.sh"):  # its order tells only which part of a restore came first
                content = sorted(re.split(rb"[\n,\[\]]", content))
            rights = (oct(status.st_mode), status.st_uid) if name[0] == "/" else ()
            is_stored = re.search(r"\.json|/journal/|/exchange/|/last-look", key)
            found[key] = (without_chance(content) if is_stored else content, *rights)


def replace_tree(source, target):
    shutil.rmtree(target, ignore_errors=True)
    subprocess.run(["cp", "-aT", source, target], check=True)


class Machine:
    """tops names the folders that a command may touch; controls are those of faults.h."""

    def __init__(self, distro, tops=(), controls=()):
        self.distro = distro
        self.tops = {name: distro.path(name) for name in ("/home/me", "/etc", "/usr/local")}
        self.tops.update(tops)
        self.controls = [distro.path("/run/pc"), *controls]
        self.shelf = Path(tempfile.mkdtemp(dir=distro.workshop.folder))
        for name in ("tar", "xz", "gzip", "sha256sum", "curl", "mkdir", "setpriv"):
            copy_program(name, distro.root)
        distro.path("/usr/bin/setpriv").chmod(0o4755)
        distro.write("/usr/bin/sudo", SUDO, 0o755)
        self.companion = distro.workshop.linux_double("sweep/wslcuda-faulty").read_bytes()
        self.order_fault("")

    def order_fault(self, order, side=0):
        """The side is an index of the controls."""
        for index, folder in enumerate(self.controls):
            (folder / "fault").write_text(order if index == side else "")
            (folder / "calls").write_text("")
            (folder / "calls").chmod(0o666)

    def calls(self):
        return [line for folder in self.controls
                for line in (folder / "calls").read_text(errors="replace").splitlines()]

    def files(self):
        found = {}
        for name, folder in self.tops.items():
            read_tree(folder, name, found)
        return found

    def shelved(self, label):
        return {name: self.shelf / f"{label}-{i}" for i, name in enumerate(self.tops)}

    def save(self, label):
        for name, copy_of_top in self.shelved(label).items():
            replace_tree(self.tops[name], copy_of_top)

    def load(self, label, changed):
        """Puts back the top folders that hold one of the changed names."""
        for name, copy_of_top in self.shelved(label).items():
            if any(each.startswith(name) for each in changed):
                replace_tree(copy_of_top, self.tops[name])

    def hand_over_home(self):
        subprocess.run(["chown", "-hR", "1000:1000", self.distro.path("/home/me")], check=True)


class LoneDistro(Machine):
    """A distro that cannot reach Windows. It needs no mounts, and so starts a program at once."""

    PROGRAM = "/opt/sweep/wslcuda"

    def __init__(self):
        # A drive of its own keeps it out of the way of a PC.
        workshop = copy.copy(Workshop.current)
        workshop.drive = Path(tempfile.mkdtemp(dir=workshop.folder))
        (workshop.drive / "pc").mkdir()
        super().__init__(Distro(workshop, uuid.uuid4().hex, "Ubuntu"))
        self.distro.write(self.PROGRAM, self.companion, 0o755)
        self.distro.write("/run/pc/gpu.txt", "581.57 13000 none\n8.9 0 RTX 4070\n")
        self.distro.path("/dev/null").chmod(0o666)

    def start(self, words, **streams):
        return subprocess.Popen(
            ["/usr/sbin/chroot", "--userspec=1000:1000", self.distro.root, "/bin/sh", "-c",
             'cd; exec "$@"', "-", self.PROGRAM, *words],
            env=self.distro.env, start_new_session=True, **streams)

    def run(self, *words):
        return Result(lambda **streams: self.start(words, **streams))

    def close(self):
        self.distro.close()


class WholePC(Machine):
    """The simulated PC. A command runs on Windows unless its first word is "distro"."""

    def __init__(self):
        self.pc = PC()
        windows = self.windows = self.pc.windows
        # With the programs elsewhere, the profile is small enough to be copied at every point.
        windows.exe = r"C:\pc\programs\wslcuda.exe"
        self.programs = windows.program.rename(windows.c / "pc/programs")
        super().__init__(self.pc.distro, {"profile": windows.profile}, [windows.c / "pc"])
        shutil.copy(self.pc.workshop.windows_double("sweep/wslcuda-faulty.exe"),
                    self.programs / "wslcuda.exe")
        (self.programs / "wslcuda").write_bytes(self.companion)
        self.distro.link(COMPANION, "/mnt/c/pc/programs/wslcuda")
        self.pc.install_companion = lambda: None

    def start(self, words, **streams):
        if words[0] == "distro":
            # A real drive shows Windows' files as the user's own.
            subprocess.run(["chown", "-hR", "1000:1000", self.windows.home.parent], check=True)
            return self.pc.start_in_distro(*words[1:], **streams)
        return self.pc.start_on_windows(*words, **streams)

    def run(self, *words):
        return Result(lambda **streams: self.start(words, **streams))

    def let_days_pass(self):
        subprocess.run(["find", self.windows.home, "-exec", "touch", "-d", "2 days ago", "{}", "+"],
                       check=True)

    def close(self):
        self.pc.close()
