"""The .tar.gz and the .deb. `installed` is what `cmake --install` has put under a prefix."""

import email.utils
import gzip
import hashlib
import io
import os
import re
import shutil
import subprocess
import tarfile
from pathlib import Path

from release import Release, output_of
from trees import contents, files_in, settle, size_in_kb

CONTROL = """\
Package: wslcuda
Version: {release.version}
Architecture: amd64
Maintainer: {release.maintainer}
Installed-Size: {size}
Depends: libc6 (>= {glibc})
Recommends: ca-certificates, libcurl4 | libcurl3-gnutls, xz-utils
Section: utils
Priority: optional
Description: {release.description}
 Says whether Linux can use the NVIDIA GPU, and if not, what to do next.
 It repairs what it finds, installs CUDA or a framework without root, and
 brings the set-up back after a reinstall.
 .
 In WSL it works together with wslcuda.exe, which has its own setup program.
"""
CHANGELOG = """\
wslcuda ({release.version}) unstable; urgency=medium

  * Version {release.version}.

 -- {release.maintainer}  {date}
"""
COPYRIGHT = """\
wslcuda's own source states no licence.
The program contains inih and Jansson, whose licences follow.
"""


def glibc_needed(program: Path) -> str:
    names = re.findall(r"Name: GLIBC_([\d.]+)", output_of("readelf", "--version-info", program))
    return str(max(names, key=lambda name: [int(part) for part in name.split(".")]))


def write_compressed(path: Path, content: bytes) -> None:
    path.write_bytes(gzip.compress(content, mtime=0))


def make_tar(installed: Path, release: Release, out: Path) -> None:
    name = f"wslcuda-{release.version}-linux-x64"
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w", format=tarfile.GNU_FORMAT) as archive:
        for path in [installed, *contents(installed)]:
            entry = archive.gettarinfo(path, str(name / path.relative_to(installed)))
            entry.uid = entry.gid = 0
            entry.uname = entry.gname = "root"
            archive.addfile(entry, io.BytesIO(path.read_bytes()) if path.is_file() else None)
    write_compressed(out / f"{name}.tar.gz", packed.getvalue())


def follow_debian_policy(share: Path, release: Release) -> None:
    (share / "zsh/site-functions").rename(share / "zsh/vendor-completions")
    page = share / "man/man1/wslcuda.1"
    write_compressed(page.with_suffix(".1.gz"), page.read_bytes())
    page.unlink()
    doc = share / "doc/wslcuda"
    licences = [path.read_text("utf-8") for path in files_in(doc / "licences")]
    (doc / "copyright").write_text("\n".join([COPYRIGHT, *licences]), "utf-8")
    write_compressed(doc / "changelog.gz", CHANGELOG.format(
        release=release, date=email.utils.formatdate(release.time)).encode())


def make_deb(installed: Path, release: Release, work: Path, out: Path) -> None:
    root = work / "deb"
    shutil.copytree(installed, root / "usr")
    follow_debian_policy(root / "usr/share", release)
    control = CONTROL.format(release=release, size=size_in_kb(root),
                             glibc=glibc_needed(root / "usr/bin/wslcuda"))
    sums = "".join(f"{hashlib.md5(path.read_bytes()).hexdigest()}  {path.relative_to(root)}\n"
                   for path in files_in(root))
    (root / "DEBIAN").mkdir()
    (root / "DEBIAN/control").write_text(control, "utf-8")
    (root / "DEBIAN/md5sums").write_text(sums, "utf-8")
    settle(root, release)
    # Ubuntu's default is zstd, which the dpkg of older distros cannot unpack.
    subprocess.run(["dpkg-deb", "--root-owner-group", "-Zxz", "--build", root,
                    out / f"wslcuda_{release.version}_amd64.deb"], check=True,
                   stdout=subprocess.DEVNULL,
                   env=os.environ | {"SOURCE_DATE_EPOCH": str(release.time)})
