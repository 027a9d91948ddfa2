"""What the tests of commands that change a distro share."""

import os

from sim.mirror import Mirror, toolkit_parts
from sim.real_python import give_python
from sim.workshop import copy_program

from .case import PCTest

BASHRC = "/home/me/.bashrc"
SUDO = """#!/bin/sh
echo "$*" >> /tmp/sudo.log
exec /usr/bin/setpriv --reuid=0 --regid=0 --clear-groups "$@"
"""


class ChangeTest(PCTest):
    def setUp(self):
        super().setUp()
        self.equip(self.distro)

    def equip(self, distro):
        for name in ("tar", "xz", "gzip", "sha256sum", "curl", "mkdir", "rmdir", "setpriv"):
            copy_program(name, distro.root)
        distro.path("/usr/bin/setpriv").chmod(0o4755)
        distro.write("/usr/bin/sudo", SUDO, 0o755)

    def reinstall(self, name="Ubuntu"):
        self.distro.close()
        self.pc.distros.clear()
        self.distro = self.pc.distro = self.pc.add_distro(name, generation=1)
        self.equip(self.distro)
        self.distro.gcc(11)

    def give_python(self):
        give_python(self.distro)

    def text_of(self, name):
        return self.distro.path(name).read_text() if self.distro.path(name).exists() else ""

    def snapshot(self):
        """Every file and folder that a change may touch, without wslcuda's own state."""
        found = {}
        for top in ("/home/me", "/etc", "/usr/local", "/opt"):
            for path in self.distro.path(top).rglob("*"):
                name = "/" + str(path.relative_to(self.distro.root))
                if name in ("/usr/local/bin/wslcuda", "/home/me/.local", "/etc/ld.so.cache") or (
                        name.startswith("/home/me/.local/state")):
                    continue
                found[name] = (os.readlink(path) if path.is_symlink() else
                               path.is_dir() or (path.read_bytes(), path.stat().st_mode))
        return found

    def undo(self, *parts):
        return self.exits(self.pc.in_distro("undo", "--yes"), 0, *parts)

    def in_new_terminal(self, line):
        return self.exits(self.pc.shell(line), 0).out.strip()


class MirrorTest(ChangeTest):
    """The mirror has CUDA 12.6.3."""

    PREFIX = "/home/me/.local/cuda-12.6"

    def setUp(self):
        super().setUp()
        self.distro.gcc(11)
        self.mirror = Mirror()
        self.addCleanup(self.mirror.close)
        self.manifest = self.mirror.publish("cuda", "12.6.3", toolkit_parts("12.6"))

    def install(self, *args, **options):
        return self.pc.in_distro("install", "--yes", "--mirror", self.mirror.url, *args, **options)

    def has(self, name):
        return self.distro.path(f"{self.PREFIX}/{name}").exists()
