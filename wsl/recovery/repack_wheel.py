"""Usage: repack_wheel.py DIST_INFO TARGET [ORIGINAL [ADDRESS]]. Saves an installed package as a
wheel.

It copies ORIGINAL if that holds the very files that the package's RECORD lists, and else packs
those. Without ORIGINAL the wheel also holds the note of where the package came from, which the
installer then leaves as it is. ADDRESS takes the place of a secret one in that note.

It runs in the user's Python, from 3.5 on."""

import csv
import io
import json
import os
import re
import shutil
import sys
import zipfile
import zlib
from typing import Dict, List, Optional, Set

ORIGIN = "direct_url.json"
WRITTEN_BY_INSTALLER = ("RECORD", "INSTALLER", "REQUESTED", "uv_cache.json", "uv_build.json",
                        ORIGIN)
FIRST_ZIP_TIME = 315619200  # 1980
# Installers name the environment's Python in the first line, or in three if its path is awkward.
SHEBANG = re.compile(rb"#!(/bin/sh\n'''exec' [^\n]*\n' '''|[^\n]*/python[0-9.]*)\n")


def is_content(name: str, dist_info: str) -> bool:
    """Whether a file is the same in the wheel and once it is installed."""
    return not (name in [dist_info + "/" + own for own in WRITTEN_BY_INSTALLER] or
                name.startswith(("..", "/")) or name.endswith("/") or "__pycache__" in name or
                re.match(r"[^/]+\.data/", name))


def checksum_of(name: str) -> int:
    checksum = 0
    with open(name, "rb") as file:
        for part in iter(lambda: file.read(1 << 20), b""):
            checksum = zlib.crc32(part, checksum)
    return checksum


def checksums_in(wheel: str, dist_info: str) -> Dict[str, int]:
    """By the names that the files get when they are installed. Empty for what is no wheel."""
    try:
        with zipfile.ZipFile(wheel) as archive:
            members = archive.infolist()
    except (OSError, zipfile.BadZipFile):
        return {}
    checksums = {re.sub(r"^[^/]+\.data/(pure|plat)lib/", "", member.filename): member.CRC
                 for member in members}
    return {name: value for name, value in checksums.items() if is_content(name, dist_info)}


def made_scripts(dist_info: str) -> Set[str]:
    """Those that an installer makes anew from the entry points."""
    path = dist_info + "/entry_points.txt"
    if not os.path.exists(path):
        return set()
    with open(path, encoding="utf-8") as file:
        sections = re.findall(r"^\[(?:console|gui)_scripts\]\s*$(.*?)(?=^\[|\Z)", file.read(),
                              re.M | re.S)
    return set(re.findall(r"^\s*([^\s=]+)\s*=", "".join(sections), re.M))


def name_outside_site(path: str, dist_info: str, made: Set[str]) -> Optional[str]:
    """The name in the wheel of a file that lies elsewhere below the environment's folder."""
    below = re.fullmatch(r"(?:\.\./){3}(?!\.\./)(.+)", path)
    if not below or "__pycache__" in path:
        return None
    data = dist_info[:-len("dist-info")] + "data/"
    folder, _, name = below.group(1).partition("/")
    if folder != "bin":
        return data + "data/" + below.group(1)
    # pip adds its Python's version to its own script.
    if name in made or re.sub(r"^pip[0-9.]+$", "pip", name) in made:
        return None
    return data + "scripts/" + name


def add(wheel: zipfile.ZipFile, path: str, name: str) -> None:
    status = os.stat(path)
    is_script = ".data/scripts/" in name
    if not is_script and status.st_mtime >= FIRST_ZIP_TIME:
        wheel.write(path, name)
        return
    with open(path, "rb") as file:
        content = file.read()
    shebang = SHEBANG.match(content) if is_script else None
    member = zipfile.ZipInfo(name)
    member.external_attr = status.st_mode << 16
    wheel.writestr(member, b"#!python\n" + content[shebang.end():] if shebang else content,
                   zipfile.ZIP_DEFLATED)


def origin_of(dist_info: str, address: str) -> str:
    path = dist_info + "/" + ORIGIN
    if not os.path.exists(path):
        return ""
    with open(path, encoding="utf-8") as file:
        origin = json.load(file)
    if address:
        origin["url"] = re.sub(r"^\w+\+|@.*", "", address)
    return json.dumps(origin)


def pack(rows: List[List[str]], dist_info: str, target: str, origin: str) -> None:
    made = made_scripts(dist_info)
    record = io.StringIO()
    lines = csv.writer(record, lineterminator="\n")
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as wheel:
        # Gigabytes go through this, so it takes the quickest level. Before 3.7 that has no effect.
        wheel.compresslevel = 1
        for path, row in sorted({row[0]: row for row in rows}.items()):
            if is_content(path, dist_info):
                add(wheel, path, path)
                lines.writerow(row)
                continue
            name = name_outside_site(path, dist_info, made)
            if name:
                add(wheel, path, name)
                lines.writerow([name, "", ""] if ".data/scripts/" in name else [name] + row[1:])
        if origin:
            wheel.writestr(dist_info + "/" + ORIGIN, origin)
            lines.writerow([dist_info + "/" + ORIGIN, "", ""])
        lines.writerow([dist_info + "/RECORD", "", ""])
        wheel.writestr(dist_info + "/RECORD", record.getvalue())


def main(dist_info_path: str, target: str, original: str = "", address: str = "") -> None:
    site, dist_info = os.path.split(dist_info_path)
    os.chdir(site)
    with open(dist_info + "/RECORD", encoding="utf-8") as file:
        # Removing a package can take files that another one lists too.
        rows = [row for row in csv.reader(file) if row and os.path.isfile(row[0])]
    packed = checksums_in(original, dist_info)
    if packed and packed == {row[0]: checksum_of(row[0]) for row in rows
                             if is_content(row[0], dist_info)}:
        shutil.copyfile(original, target)
    else:
        pack(rows, dist_info, target, "" if original else origin_of(dist_info, address))


if __name__ == "__main__":
    main(*sys.argv[1:])
