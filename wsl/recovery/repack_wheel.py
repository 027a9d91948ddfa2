"""Usage: repack_wheel.py DIST_INFO TARGET ORIGINAL. Saves an installed package as a wheel.

It copies ORIGINAL if that holds the very files that the package's RECORD lists, and else packs
those. Scripts are then left out, since pip makes them anew from the entry points.

It runs in the user's Python, from 3.5 on."""

import csv
import os
import re
import shutil
import sys
import zipfile
import zlib
from typing import Dict, List

WRITTEN_BY_PIP = ("RECORD", "INSTALLER", "REQUESTED", "direct_url.json")


def is_content(name: str, dist_info: str) -> bool:
    """Whether a file is the same in the wheel and once it is installed."""
    return not (name in [dist_info + "/" + own for own in WRITTEN_BY_PIP] or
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


def pack(rows: List[List[str]], record: str, target: str) -> None:
    with zipfile.ZipFile(target, "w", zipfile.ZIP_DEFLATED) as wheel:
        for row in rows:
            wheel.write(row[0])
        wheel.writestr(record, "".join('"%s",%s,%s\n' % tuple(row)
                                       for row in rows + [[record, "", ""]]))


def main(dist_info_path: str, target: str, original: str) -> None:
    site, dist_info = os.path.split(dist_info_path)
    os.chdir(site)
    record = dist_info + "/RECORD"
    with open(record, encoding="utf-8") as file:
        rows = [row for row in csv.reader(file) if row and is_content(row[0], dist_info)]
    packed = checksums_in(original, dist_info)
    if packed and packed == {row[0]: checksum_of(row[0]) for row in rows}:
        shutil.copyfile(original, target)
    else:
        pack(rows, record, target)


if __name__ == "__main__":
    main(*sys.argv[1:])
