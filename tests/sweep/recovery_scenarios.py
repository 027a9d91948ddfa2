"""`save`, and the clone of a checkout in a restore."""

import hashlib
import io
import json
import tarfile

from sim.software import Environment
from sim.workshop import copy_program

from .own_files import OneWaySweep
from .scenarios import COMPANION_FOLDER, be_plain_linux, lone
from .sweeper import Sweep, differences, require, require_same

APP = "/home/me/work/app"
WHEEL = "/home/me/dist/mine-1.0-py3-none-any.whl"
SHOWN = ("CUDA 12.6", "mine-1.0")
GIT = '#!/bin/sh\n[ "$3" != clone ] || cp -RT /ready "$6"\n'


def members(archive):
    """The times in a tar file differ between runs."""
    with tarfile.open(fileobj=io.BytesIO(archive)) as tar:
        return {each.name: tar.extractfile(each).read() if each.isfile() else each.linkname
                for each in tar}


def usable_copies(files):
    """Those that a restore would take: they have their digest beside them."""
    found = {}
    for name, value in files.items():
        digest = files.get(f"{name}.sha256")
        if "/saved/" in name and digest and (
                digest[0].startswith(hashlib.sha256(value[0]).hexdigest().encode())):
            found[name] = members(value[0]) if name.endswith(".tar") else value[0]
    return found


class SaveSweep(Sweep):
    """A copy that passes its check is whole, and success means that all are there."""

    def judge_clean_run(self, result):
        self.copies = usable_copies(self.now)
        require(result.code == 0 and len(self.copies) == 2, "It does not save both.", result)

    def judge(self, result, kind):
        require_same(self.now, self.old, "After a save", result)
        copies = usable_copies(self.now)
        # A file that stays closed hides its toolkit or package, which is then not shown either.
        is_whole = result.code == 0 and (kind != "busy" or
                                         all(part in result.out for part in SHOWN))
        wrong = [name for name in differences(copies, self.copies) if name in copies or is_whole]
        require(not wrong, f"These copies are wrong or missing: {wrong}", result)

    def recover(self):
        result = self.run(self.words)
        require(result.code == 0, "The next run fails.", result)
        self.judge(result, "")
        litter = [name for name in self.now if name.endswith(".part")]
        require(not litter, f"After the next run, there is litter: {litter}", result)


def save(machine):
    distro = machine.distro
    be_plain_linux(machine)
    distro.toolkit("12.6")
    environment = Environment(distro, "/home/me/ml")
    environment.package("mine", "1.0")
    distro.write(WHEEL, "a wheel")
    digest = hashlib.sha256(b"a wheel").hexdigest()
    distro.write(f"{environment.site}/mine-1.0.dist-info/direct_url.json", json.dumps(
        {"url": f"file://{WHEEL}", "archive_info": {"hash": f"sha256={digest}"}}))
    return ("save", "--with-files", "--yes")


def clone(machine):
    """The git is a script that copies a ready checkout."""
    distro = machine.distro
    copy_program("mv", distro.root)
    distro.toolkit("12.6")
    distro.write("/usr/bin/git", GIT, 0o755)
    distro.write("/ready/.git/HEAD", "ref: refs/heads/main\n")
    distro.write("/ready/train.py", "mine")
    distro.write("/profile/profile.ini", "[profile]\ndistro=Ubuntu\n[toolkit 1]\ncuda=12.6\n"
                 "folder=/usr/local/cuda-12.6\n"
                 "[checkout 1]\nfolder=~/work/app\nremote=file:///srv/app\n")
    return ("restore", "/profile", "--yes", "--allow", "index")


SCENARIOS = [lone("save", save, "save", SaveSweep),
             lone("restore-clone", clone, "restore", OneWaySweep, scope="/home/me/work",
                  folders=(APP, COMPANION_FOLDER), has_parts=True)]
