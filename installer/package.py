"""Usage: package.py BUILD_FOLDER LINUX_BUILD_FOLDER OUTPUT_FOLDER

Replaces OUTPUT_FOLDER/dist with the packages, and writes OUTPUT_FOLDER/winget. The Windows program
comes from the first build and the Linux program from the second."""

import hashlib
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path

import linux_packages
import windows_packages
from release import NO_ADDRESS, NO_MAINTAINER, Release, release_of
from trees import files_in, settle


def install(build: Path, release: Release, work: Path) -> Path:
    prefix = work / "installed"
    subprocess.run(["env", "-u", "DESTDIR", "cmake", "--install", build, "--strip", "--prefix",
                    prefix], check=True, stdout=subprocess.DEVNULL)
    shutil.rmtree(prefix / "share/wslcuda/windows", ignore_errors=True)
    settle(prefix, release)
    return prefix


def make_packages(build: Path, linux_build: Path, release: Release, work: Path) -> Path:
    """Returns the setup program, which lies among the others."""
    out = work / "dist"
    out.mkdir()
    installed = install(linux_build, release, work)
    linux_packages.make_tar(installed, release, out)
    linux_packages.make_deb(installed, release, work, out)
    portable = windows_packages.gather(installed, build, release, work)
    windows_packages.make_zip(portable, release, out)
    return windows_packages.make_setup(portable, build, release, work, out)


def main(build: Path, linux_build: Path, output: Path) -> None:
    release = release_of(build)
    output.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=output) as work:
        setup = make_packages(build, linux_build, release, Path(work))
        sums = {path.name: hashlib.sha256(path.read_bytes()).hexdigest()
                for path in files_in(setup.parent)}
        (setup.parent / "SHA256SUMS").write_text(
            "".join(f"{digest}  {name}\n" for name, digest in sums.items()))
        shutil.rmtree(output / "dist", ignore_errors=True)
        setup.parent.rename(output / "dist")
    windows_packages.write_winget_manifest(setup.name, sums[setup.name], release, output / "winget")

    for path in files_in(output / "dist"):
        print(f"{path.stat().st_size:>9,}  {path}")
    print("The Linux program needs glibc",
          linux_packages.glibc_needed(linux_build / "bin/wslcuda"), "or later.")
    if release.maintainer == NO_MAINTAINER:
        print("The .deb names no maintainer. Set WSLCUDA_MAINTAINER before you publish it.")
    if release.address == NO_ADDRESS:
        print("The winget manifest has no address. Set WSLCUDA_RELEASE_URL before you submit it.")


if __name__ == "__main__":
    if len(sys.argv) != 4:
        sys.exit(__doc__)
    try:
        main(*(Path(word).resolve() for word in sys.argv[1:]))
    except (OSError, subprocess.CalledProcessError) as error:
        sys.exit(f"The packages cannot be made: {error}")
