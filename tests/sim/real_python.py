"""Debian's own Python and pip, for a simulated distro."""

import functools
import shutil
import subprocess
import unittest
from pathlib import Path

from .workshop import Workshop, copy_libraries_of, copy_program

PYTHON = Path("/usr/bin/python3").resolve()
ENSUREPIP = Path(__file__).resolve().parents[1] / "doubles/ensurepip.py"


@functools.cache
def python_files(workshop_folder):
    root = workshop_folder / "python"
    for folder in ("lib", "lib64"):
        (root / "usr" / folder).mkdir(parents=True)
        (root / folder).symlink_to(f"usr/{folder}")
    copy_program(PYTHON.name, root)
    for folder in (f"usr/lib/{PYTHON.name}", "usr/share/python-wheels"):
        shutil.copytree(f"/{folder}", root / folder, ignore_dangling_symlinks=True,
                        ignore=shutil.ignore_patterns("config-*", "test"))
    for module in Path(f"/usr/lib/{PYTHON.name}/lib-dynload").glob("_[scbl]*.so"):
        copy_libraries_of(module, root)
    venv = workshop_folder / "venv"
    subprocess.run([PYTHON, "-m", "venv", venv], check=True)
    (venv / f"lib/{PYTHON.name}/site-packages").rename(root / "usr/share/installed-pip")
    shutil.copy(ENSUREPIP, root / f"usr/lib/{PYTHON.name}/ensurepip/__main__.py")
    return root


def give_uv(distro, uv=None):
    """Without a path, it is the one that a class gets by NEEDS."""
    uv = uv or Workshop.current.build / "tools/uv/bin/uv"
    if not uv.exists():
        raise unittest.SkipTest("uv comes from conda-forge, and there is no conda client")
    shutil.copy(uv, distro.path("/usr/bin"))
    copy_libraries_of(distro.path("/usr/bin/uv"), distro.root)


def give_python(distro):
    root = python_files(distro.workshop.folder)
    subprocess.run(["cp", "-alf", root / "usr", distro.root], check=True)
    distro.link("/usr/bin/python3", PYTHON.name)
