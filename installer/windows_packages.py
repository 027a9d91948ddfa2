"""The portable .zip, the setup program and its winget manifest."""

import json
import os
import shutil
import subprocess
import time
import zipfile
from pathlib import Path, PureWindowsPath

from release import SOURCE, Release
from trees import contents, files_in, settle, size_in_kb

PROGRAMS = ("wslcuda.exe", "wslcuda")
FIRST_ZIP_TIME = 315532800  # 1980
# The start-up code and printf of MinGW-w64 are linked in. Debian keeps their licences here.
MINGW_LICENCES = Path("/usr/share/doc/mingw-w64-common/copyright")


def gather(installed: Path, build: Path, release: Release, work: Path) -> Path:
    """Returns the folder that both packages hold."""
    folder = work / "wslcuda"
    shutil.copytree(installed / "share/doc/wslcuda", folder)
    shutil.copy(installed / "bin/wslcuda", folder)
    shutil.copy(installed / "share/wslcuda/wslcuda-completion.ps1", folder)
    if MINGW_LICENCES.exists():
        shutil.copy(MINGW_LICENCES, folder / "licences/mingw-w64.txt")
    subprocess.run(["x86_64-w64-mingw32-strip", "-o", folder / "wslcuda.exe",
                    build / "bin/wslcuda.exe"], check=True,
                   env=os.environ | {"SOURCE_DATE_EPOCH": str(release.time)})
    settle(folder, release)
    return folder


def make_zip(folder: Path, release: Release, out: Path) -> None:
    stamp = time.gmtime(max(release.time, FIRST_ZIP_TIME))[:6]
    with zipfile.ZipFile(out / f"wslcuda-{release.version}-windows-x64.zip", "w") as archive:
        for path in files_in(folder):
            entry = zipfile.ZipInfo(str(path.relative_to(folder.parent)), stamp)
            entry.external_attr = path.stat().st_mode << 16
            archive.writestr(entry, path.read_bytes(), zipfile.ZIP_DEFLATED, 9)


def make_setup(folder: Path, build: Path, release: Release, work: Path, out: Path) -> Path:
    # The uninstaller removes these in turn, so a folder comes after what is in it.
    names = [str(PureWindowsPath(path.relative_to(folder))) for path in contents(folder)[::-1]]
    listing = work / "installed.txt"
    listing.write_text("".join(f"{name}\r\n" for name in names if name not in PROGRAMS), "ascii")
    setup = out / f"wslcuda-{release.version}-setup.exe"
    values = {"VERSION": release.version, "DESCRIPTION": release.description,
              "SIZE_KB": size_in_kb(folder), "ICON": build / "wslcuda.ico", "OUTPUT": setup,
              "PATH_HELPER": build / "windows/user_path.exe", "FILES": folder, "LISTING": listing}
    subprocess.run(["makensis", "-V2", "-WX", "-NOCONFIG", "-INPUTCHARSET", "UTF8",
                    *(f"-D{name}={value}" for name, value in values.items()),
                    SOURCE / "installer/win/setup.nsi"], check=True,
                   env=os.environ | {"LC_ALL": "C.UTF-8"})
    return setup


def write_winget_manifest(setup: str, digest: str, release: Release, folder: Path) -> None:
    values = {"VERSION": release.version, "DESCRIPTION": release.description,
              "URL": f"{release.address}/{setup}", "SHA256": digest.upper()}
    folder.mkdir(parents=True, exist_ok=True)
    for template in (SOURCE / "installer/winget").glob("*.in"):
        text = template.read_text()
        for name, value in values.items():
            text = text.replace(f"@{name}@", json.dumps(value))  # JSON's strings are YAML too
        (folder / template.stem).write_text(text)
