"""The sweeps of `install -r`, in a project of uv's: its two files and its environment."""

from sim.software import Environment
from sim.workshop import copy_program

from .scenarios import lone, undone
from .sweeper import Sweep, below, require

APP = "/home/me/app"
# It answers with the build that the manifest beside it names, and copies a ready package.
UV = """#!/bin/sh
build=; case $(cat "$3/pyproject.toml") in *pytorch-cu128*) build=+cu128 ;; esac
case "$1 $*" in
add*) echo 'torch = { index = "pytorch-cu128" }' >> "$3/pyproject.toml" ;;
lock*) [ -z $build ] || cp "$3/pyproject.toml" "$3/uv.lock" ;;
*--dry-run*) [ -z "$UV_PROJECT_ENVIRONMENT" -a -d SITE/torch-*cu128* ] ||
             echo " + torch==2.8.0$build" >&2 ;;
*) rm -rf SITE/torch*; cp -RT /ready SITE ;;
esac
"""


class ProjectSweep(Sweep):
    """After a change that did not finish, the next run keeps what it replaces for a second undo."""

    def finish(self):
        result = self.run(self.words)
        require(result.code == 0, "The next run fails.", result)
        kept = f"{APP}/.venv/.wslcuda"
        expected = {name: value for name, value in self.new.items() if not name.startswith(kept)}
        self.require_settled(expected | below(self.now, kept), "After the next run", result)


def install_project(machine):
    distro = machine.distro
    copy_program("rm", distro.root)
    environment = Environment(distro, f"{APP}/.venv", python="3.12", active=False)
    for folder, version, cuda in [(environment.site, "2.8.0+cpu", None),
                                  ("/ready", "2.8.0+cu128", "12.8")]:
        distro.write(f"{folder}/torch-{version}.dist-info/METADATA", "Name: torch\n")
        distro.write(f"{folder}/torch/version.py", f"__version__ = {version!r}\ncuda = {cuda!r}\n")
    environment.trains()
    distro.write("/usr/bin/uv", UV.replace("SITE", environment.site), 0o755)
    distro.write(f"{APP}/pyproject.toml", '[project]\ndependencies = ["torch"]\n')
    distro.write(f"{APP}/uv.lock", "version = 1\n")
    return ("install", "-r", APP, "--yes")


IN_PROJECT = {"scope": APP, "in_place": (f"{APP}/.venv",)}
SCENARIOS = [lone("install-project", install_project, "install", ProjectSweep, **IN_PROJECT),
             lone("undo-install-project", undone(install_project), "undo", has_parts=True,
                  **IN_PROJECT)]
