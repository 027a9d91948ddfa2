"""Stands in for `python -m ensurepip`, which spends seconds on compiling pip. It copies a real pip
that has been compiled once."""

import importlib
import shutil
import sys
import sysconfig

shutil.copytree("/usr/share/installed-pip", sysconfig.get_path("purelib"), dirs_exist_ok=True)
importlib.invalidate_caches()
scripts = importlib.import_module("pip._vendor.distlib.scripts")
maker = scripts.ScriptMaker(None, sysconfig.get_path("scripts"))
maker.variants = {""}
maker.make_multiple(f"{name} = pip._internal.cli.main:main"
                    for name in ("pip", "pip3", f"pip3.{sys.version_info.minor}"))
