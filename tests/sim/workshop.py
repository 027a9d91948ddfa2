"""What all simulated PCs of one run share: a Wine prefix and the template of a distro."""

import contextlib
import functools
import os
import re
import shutil
import signal
import subprocess
import tempfile
from pathlib import Path

# Spaces, two scripts and a character that cmd.exe obeys.
WINDOWS_USER = "Zoë 王 & Co"
PROGRAMS = ("bash", "sh", "env", "cat", "cp", "sleep", "id", "mv", "dirname")
TIME_ZONES = r"HKLM\Software\Microsoft\Windows NT\CurrentVersion\Time Zones"


def copy_once(source, place):
    if not place.exists():
        place.parent.mkdir(parents=True, exist_ok=True)
        shutil.copy(source, place)


@functools.cache
def libraries_of(file):
    return re.findall(r"(/\S+) \(0x", subprocess.check_output(["ldd", file], text=True))


def copy_libraries_of(file, root):
    for library in libraries_of(file):
        copy_once(library, root / library[1:])


def copy_program(name, root):
    """Copies one of this machine's programs into a distro, with the libraries that it needs."""
    source = shutil.which(name, path="/usr/bin:/bin")
    copy_once(source, root / "usr/bin" / name)
    copy_libraries_of(source, root)
    if name == "zsh":
        for module in Path("/usr/lib").glob("*/zsh/*/zsh/parameter.so"):
            copy_once(module, root / module.relative_to("/"))


def end_marked_processes(mark):
    for process in Path("/proc").glob("[0-9]*"):
        with contextlib.suppress(OSError):
            if mark.encode() in (process / "environ").read_bytes():
                os.kill(int(process.name), signal.SIGKILL)


class Workshop:
    current = None

    def __init__(self, build, user=WINDOWS_USER, prefix=None):
        """It starts from a copy of the prefix, if one is given."""
        self.build, self.user, self.prefix = Path(build).resolve(), user, prefix
        self.folder = Path(tempfile.mkdtemp(prefix="wslcuda-sim-"))
        self.folder.chmod(0o755)
        self.drive = self.folder / "wine/drive_c"
        self.template = self.folder / "template"
        self.wine_env = {
            "PATH": "/usr/bin:/bin:/usr/lib/wine", "HOME": str(self.folder), "USER": user,
            "LC_ALL": "C.UTF-8", "WINEDEBUG": "-all", "WINEPREFIX": str(self.folder / "wine"),
            "WINEDLLOVERRIDES": "mscoree=;mshtml=;winedbg.exe=d"}
        self.desktop = None

    def linux_double(self, name):
        return self.build / "tests" / name

    def windows_double(self, name):
        return self.build / "windows/tests" / name

    def wine(self, *command, env=None, **options):
        """Without random addresses: once in some thousand starts, Linux would put the heap where
        Windows has a fixed page, and Wine would exit with 1."""
        return subprocess.Popen(["setarch", "-R", "wine", *command], umask=0,
                                env=self.wine_env | (env or {}), **options)

    def wineserver(self, option):
        subprocess.run(["wineserver", option], env=self.wine_env, umask=0, check=False,
                       stderr=subprocess.DEVNULL)

    def drive_files(self):
        listing = subprocess.check_output(["find", ".", "-print0"], cwd=self.drive)
        return set(listing.split(b"\0"))

    def clean_drive(self):
        subprocess.run(["rm", "-rf", *self.drive_files() - self.pristine], cwd=self.drive,
                       check=True)

    def make_template(self):
        for folder in ("usr/bin", "usr/lib", "usr/lib64", "usr/local/bin", "etc", "root"):
            (self.template / folder).mkdir(parents=True)
        for folder in ("bin", "lib", "lib64"):
            (self.template / folder).symlink_to(f"usr/{folder}")
        for name in PROGRAMS:
            copy_program(name, self.template)
        for pattern in ("libnss_files.so.*", "libm.so.6"):
            for library in Path("/lib/x86_64-linux-gnu").glob(pattern):
                shutil.copy(library, self.template / "lib/x86_64-linux-gnu")
        shutil.copy(self.linux_double("bridge"), self.template / "init")
        shutil.copy(self.linux_double("interop.so"), self.template / "usr/lib")
        (self.template / "etc/ld.so.preload").write_text("/usr/lib/interop.so\n")

    def make_prefix(self):
        (self.folder / "wine").mkdir()
        self.wine("wineboot", "-i", stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL).wait()
        # Each program that Wine starts would spend half of its start in a search of this list.
        self.wine("reg", "delete", TIME_ZONES, "/f", stdout=subprocess.DEVNULL).wait()
        self.wineserver("-w")

    def copy_prefix(self):
        subprocess.run(["cp", "-al", self.prefix, self.folder / "wine"], check=True)
        # Wine would rewrite a registry that has two names in place.
        for registry in self.prefix.glob("*.reg"):
            (self.folder / "wine" / registry.name).unlink()
            shutil.copy(registry, self.folder / "wine")

    def start_wine(self):
        (self.copy_prefix if self.prefix else self.make_prefix)()
        self.wineserver("-p")
        self.desktop = self.wine(self.windows_double("desktop.exe"), stdin=subprocess.PIPE,
                                 stdout=subprocess.PIPE)
        if not self.desktop.stdout.readline():
            raise RuntimeError("Wine does not start")
        self.pristine = self.drive_files()

    def __enter__(self):
        os.umask(0o022)
        with contextlib.ExitStack() as on_failure:
            on_failure.push(self)
            self.make_template()
            self.start_wine()
            on_failure.pop_all()
        Workshop.current = self
        return self

    def __exit__(self, *_):
        self.wineserver("-k")
        self.wineserver("-w")
        if self.desktop:
            self.desktop.communicate()
        shutil.rmtree(self.folder, ignore_errors=True)


@contextlib.contextmanager
def wine_prefix():
    """A prefix for several workshops to copy, which is far quicker than making one each."""
    maker = Workshop(".")
    try:
        maker.make_prefix()
        yield maker.folder / "wine"
    finally:
        maker.__exit__()
