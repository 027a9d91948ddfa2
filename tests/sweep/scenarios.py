"""The commands that are swept, each with the machine that it starts from."""

import functools
import hashlib
import os

from sim.mirror import Mirror, cudnn_files, pack, toolkit_parts
from sim.software import Environment
from sim.workshop import copy_program

from .machines import LoneDistro, WholePC
from .sweeper import EnvironmentSweep, HandshakeSweep, Scenario, Sweep, require

PREFIX = "/home/me/.local/cuda-12.6"
SYSTEM_PREFIX = "/usr/local/cuda-12.6"
COMPANION_FOLDER = "/home/me/.local/share/wslcuda/program"
SHELL_FILE = "/home/me/.config/wslcuda/shell.sh"
VENV = "/home/me/venvs/torch"
USED_VENV = "/home/me/ml"
CONFIG = "# mine\n[wsl2]\nmemory=8192MB\nswap=2GB\nguiApplications=false\n"
SET = ("config", "set", "memory=4GB", "swap=1GB")


@functools.cache
def mirror():
    """It serves until the process ends."""
    server = Mirror()
    server.publish("cuda", "12.6.3", toolkit_parts("12.6"))
    for version in ("8.9.7", "9.5.1"):
        files = cudnn_files(version)
        server.publish("cudnn", version, {"cudnn": dict(list(files.items())[:3])}, "cuda12")
    return server


def install(*words):
    return ("install", *words, "--yes", "--mirror", mirror().url)


def earlier(machine, words, is_on_record=False):
    """Without the record, a sweep's undos stop short of this change."""
    machine.hand_over_home()
    result = machine.run(*words)
    require(result.code == 0, "The preparation fails.", result)
    if not is_on_record:
        machine.distro.remove("/home/me/.local/state/wslcuda/journal")


def undone(prepare):
    def prepare_undo(machine):
        words = prepare(machine)
        earlier(machine, words, is_on_record=True)
        return ("distro",) * (words[0] == "distro") + ("undo", "--yes")
    return prepare_undo


def in_distro(prepare):
    return lambda machine: ("distro", *prepare(machine))


def set_in_file(machine):
    machine.distro.write("/home/me/wslconfig", CONFIG, 0o640)
    return (*SET, "--file", "/home/me/wslconfig")


def set_in_linked_file(machine):
    words = set_in_file(machine)
    os.link(machine.distro.path(words[-1]), machine.distro.path("/home/me/dotfile"))
    return words


def set_wslconfig(machine):
    machine.pc.wslconfig(CONFIG)
    return (*SET, "wslcuda.probeTimeout=20")


def set_linked_wslconfig(machine):
    machine.pc.wslconfig(CONFIG)
    os.link(machine.windows.wslconfig, machine.windows.profile / "dotfile")
    return SET


def fix_wslconfig(machine):
    machine.pc.wslconfig("# mine\r\nmemory=8GB\r\nswap=2GB\r\n")
    return ("fix", "--yes")


def fix_shell(machine):
    """Three files, one of them behind a link. The first two already clear the finding."""
    machine.distro.toolkit("12.6", on_path=False)
    machine.distro.write("/home/me/dotfiles/zshrc", "setopt autocd\n")
    machine.distro.link("/home/me/.zshrc", "dotfiles/zshrc")
    return ("fix", "toolkit.path", "--yes")


def fix_as_root(machine):
    """A file in a new folder with a command to follow it, a file, and a link."""
    distro = machine.distro
    distro.remove("/proc/sys/fs/binfmt_misc/WSLInterop")
    distro.write("/mnt/c/Windows/System32/cmd.exe", "#!/bin/sh\nexit 1\n", 0o755)
    distro.write("/etc/wsl.conf", "[boot]\nsystemd=true\n; mine\n[network]\nhostname=gpu\n")
    distro.write("/etc/handlers", "")
    distro.write("/usr/bin/systemctl",
                 "#!/bin/sh\ncat /etc/binfmt.d/* > /etc/handlers 2>/dev/null; true\n", 0o755)
    return ("fix", "distro.conf", "gpu.smi", "--yes")


def be_plain_linux(machine):
    """There the companion also keeps the profile."""
    machine.distro.write("/proc/sys/kernel/osrelease", "6.1.0-18-amd64\n")
    machine.distro.remove("/dev/dxg", "/run/WSL", "/proc/sys/fs/binfmt_misc")
    del machine.distro.env["WSL_DISTRO_NAME"]


def install_fresh(machine):
    be_plain_linux(machine)
    return install("cuda=12.6", "--minimal")


def install_over_earlier(machine):
    earlier(machine, install("cuda=12.6", "cudnn=8.9.7", "--minimal"))
    machine.distro.write(f"{PREFIX}/include/mine.h", "mine")
    return install("cudnn=9.5.1", "--prefix", PREFIX)


def install_without_exchange(machine):
    machine.distro.write("/run/pc/no-exchange", "")
    return install_over_earlier(machine)


def install_for_system(_):
    return install("cuda=12.6", "--minimal", "--system")


def install_beside_foreign_toolkit(machine):
    root = machine.distro.toolkit("12.6")
    machine.distro.env["PATH"] += f":{root}/bin"
    return install("cudnn=9.5.1")


def install_framework(machine):
    """The Python is a script that copies a ready venv."""
    distro = machine.distro
    environment = Environment(distro, VENV, python="3.12", active=False)
    environment.package("torch", "2.8.0")
    distro.write(f"{environment.site}/torch/version.py", "cuda = '12.8'")
    environment.trains()
    distro.link(f"{VENV}/bin/python", "python3")
    distro.path(VENV).rename(distro.path("/ready"))
    distro.remove("/home/me/venvs")
    distro.path("/usr/lib/python3.12/ensurepip").mkdir(parents=True)
    distro.write("/usr/bin/python3.12",
                 f'#!/bin/sh\n[ "$1" != -m ] || cp -RT /ready {VENV}\n', 0o755)
    return ("install", "torch=2.8", "--python", "3.12", "--yes")


def replace_packages(machine):
    """The pip is a script that puts a ready package in the old one's place."""
    distro = machine.distro
    copy_program("rm", distro.root)
    environment = Environment(distro, USED_VENV, python="3.12", active=False)
    site = environment.site
    for folder, version, cuda in [(site, "2.8.0+cpu", None), ("/ready", "2.8.0+cu128", "12.8")]:
        distro.write(f"{folder}/torch-{version}.dist-info/METADATA", "Name: torch\n")
        distro.write(f"{folder}/torch/version.py", f"__version__ = {version!r}\ncuda = {cuda!r}\n")
        distro.write(f"{folder}/torch/{version[6:]}/code.so", version)
    environment.trains(f"rm -rf {site}/torch*; cp -RT /ready {site}")
    return ("install", "torch=2.8", "--env", USED_VENV, "--yes")


def undo_used_environment(machine):
    words = undone(install_framework)(machine)
    machine.distro.write(f"{VENV}/lib/python3.12/site-packages/pandas/__init__.py", "mine")
    return words


def undo_used_toolkit(machine):
    words = undone(install_fresh)(machine)
    machine.distro.write(f"{PREFIX}/include/mine.h", "mine")
    return words


def restore(machine):
    machine.distro.write("/profile/profile.ini", "[profile]\ndistro=Ubuntu\n[toolkit 1]\n"
                         "cuda=12.6\nfolder=~/.local/cuda-12.6\nactive=yes\nminimal=yes\n")
    machine.distro.write("/profile/wsl.conf", "[network]\nhostname=gpu\n")
    return ("restore", "/profile", "--yes", "--mirror", mirror().url)


def restore_saved(machine):
    archive = pack("cuda", toolkit_parts("12.6")["cuda_nvcc"] | {
        "version.json": '{"cuda": {"version": "12.6.3"}}'}, "")
    name = "/profile/saved/cuda-12.6-minimal.tar"
    machine.distro.write(name, archive)
    machine.distro.write(f"{name}.sha256", hashlib.sha256(archive).hexdigest())
    return (*restore(machine), "--offline")


def status(machine):
    """The profile gains an environment, and has one that only the list of them leads to."""
    far = Environment(machine.distro, "/home/me/far/a/b/env", active=False)
    far.torch("2.4.0", "12.1")
    machine.pc.gpu(HandshakeSweep.OLD, 12060)
    machine.run("status", "--env", far.root)
    machine.run("status")
    machine.pc.gpu(HandshakeSweep.NEW)
    Environment(machine.distro, active=False).torch("2.4.0", "12.1")
    return ("status", "--json")


def lone(name, prepare, victim, sweep=Sweep, **details):
    return sweep, Scenario(name, LoneDistro, prepare, victim, **details)


def on_pc(name, prepare, victim, side, sweep=Sweep, **details):
    return sweep, Scenario(name, WholePC, prepare, victim, side, **details)


DISTRO, WINDOWS = 0, 1
LINKED = ("/home/me/wslconfig", "/home/me/dotfile", "profile/.wslconfig", "profile/dotfile")
HOME = "wslcuda"  # in the paths of the home and of the journal

SCENARIOS = [
    lone("config-set", set_in_file, "config"),
    lone("config-set-hard-link", set_in_linked_file, "config", in_place=LINKED),
    lone("fix-shell", fix_shell, "fix"),
    lone("fix-with-sudo", fix_as_root, "fix"),
    lone("fix-under-sudo", fix_as_root, "apply-step"),
    lone("install-fresh", install_fresh, "install", folders=(PREFIX,)),
    lone("install-over-earlier", install_over_earlier, "install", folders=(PREFIX,)),
    lone("install-without-exchange", install_without_exchange, "install", scope="cuda-12.6",
         in_place=(PREFIX,)),
    lone("install-of-links", install_beside_foreign_toolkit, "install", scope="cuda-12.6",
         folders=(PREFIX,)),
    lone("install-under-sudo", install_for_system, "apply-step", folders=(SYSTEM_PREFIX,)),
    lone("install-framework", install_framework, "install", EnvironmentSweep, scope="/home/me",
         in_place=(VENV,)),
    lone("packages-replace", replace_packages, "install", scope=USED_VENV, in_place=(USED_VENV,)),
    lone("undo-packages-replace", undone(replace_packages), "undo", scope=USED_VENV,
         in_place=(USED_VENV,), has_parts=True),
    lone("undo-used-environment", undo_used_environment, "undo", scope=VENV,
         in_place=(VENV,)),
    lone("undo-used-toolkit", undo_used_toolkit, "undo", scope="cuda-12.6", folders=(PREFIX,)),
    lone("restore", restore, "restore", folders=(PREFIX, COMPANION_FOLDER), has_parts=True,
         in_place=(SHELL_FILE,)),
    lone("restore-saved", restore_saved, "restore", scope="cuda-12.6", folders=(PREFIX,),
         has_parts=True, in_place=(SHELL_FILE,)),
    lone("undo-hard-link", undone(set_in_linked_file), "undo", in_place=LINKED),
    lone("undo-fix-shell", undone(fix_shell), "undo"),
    lone("undo-under-sudo", undone(fix_as_root), "apply-step"),
    lone("undo-install-fresh", undone(install_fresh), "undo", folders=(PREFIX,)),
    lone("undo-install-over-earlier", undone(install_over_earlier), "undo", folders=(PREFIX,)),
    lone("undo-install-framework", undone(install_framework), "undo", folders=(VENV,)),
    on_pc("exe-config-set", set_wslconfig, "config", WINDOWS),
    on_pc("exe-config-set-hard-link", set_linked_wslconfig, "config", WINDOWS, in_place=LINKED),
    on_pc("exe-fix", fix_wslconfig, "fix", WINDOWS, scope=".wslconfig"),
    on_pc("exe-undo", undone(set_wslconfig), "undo", WINDOWS),
    on_pc("exe-undo-hard-link", undone(set_linked_wslconfig), "undo", WINDOWS, in_place=LINKED),
    on_pc("passing-to-windows", in_distro(set_wslconfig), "config", DISTRO, scope=HOME),
    on_pc("passing-undo-to-windows", undone(in_distro(set_wslconfig)), "undo", DISTRO, scope=HOME),
    on_pc("passing-to-distro", fix_shell, "fix", WINDOWS, scope="journal"),
    on_pc("passed-from-windows", fix_shell, "from-windows", DISTRO, scope="journal"),
    on_pc("handshake-exe-asks", status, "status", WINDOWS, HandshakeSweep, scope="Local\\wslcuda"),
    on_pc("handshake-exe-answers", in_distro(status), "answer", WINDOWS, HandshakeSweep,
          scope="Local\\wslcuda"),
    on_pc("handshake-distro-asks", in_distro(status), "status", DISTRO, HandshakeSweep,
          scope="Local/wslcuda"),
    on_pc("handshake-distro-answers", status, "answer", DISTRO, HandshakeSweep,
          scope="Local/wslcuda")]
