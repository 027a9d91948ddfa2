"""Usage: bench_install.py BUILD_FOLDER [saved|windows]. Times `install cuda` from a mirror on
loopback against curl, sha256sum and tar for one archive after another, an offline `restore` against
tar alone, and that of a saved toolkit against its checksum and tar. Under Wine, wslcuda.exe's own
checksum and unpacking take the place of those tools. All run on two cores."""

import contextlib
import functools
import json
import os
import random
import re
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from sim.mirror import Mirror, pack_zip, windows_toolkit_parts
from sim.pc import PC
from sim.workshop import Workshop

RUNS = 5
# Megabytes unpacked, in about the proportions of CUDA 13's libraries.
SIZES = {"cuda_nvcc": 25, "cuda_cudart": 1, "libcublas": 100, "libcufft": 48, "libcusolver": 41,
         "cuda_nvrtc": 38, "libcusparse": 27, "libcurand": 22, "libnvjitlink": 16}
BY_HAND = """set -e; mkdir cuda
while read -r url digest; do
    curl -fsSo archive.tar.xz "$url"
    echo "$digest  archive.tar.xz" | sha256sum --quiet -c
    tar -xf archive.tar.xz -C cuda --strip-components=1
done"""
BY_HAND_ON_WINDOWS = """set -e; mkdir by-hand
while read -r url digest; do
    curl -fsSo archive.zip "$url"
    wine "$0" take-digest archive.zip </dev/null | grep -q "$digest"
    wine "$0" unpack-zip archive.zip "by-hand/$digest" </dev/null
done"""


def add_nvcc(root, version):
    """What it takes to count as a toolkit."""
    (root / "bin").mkdir(parents=True)
    shutil.copy("/bin/true", root / "bin/nvcc")
    (root / "version.json").write_text(json.dumps({"cuda": {"version": version}}))


def archive(name, megabytes):
    """Its content packs to about half, as NVIDIA's libraries do."""
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "top/lib").mkdir(parents=True)
        Path(folder, f"top/lib/{name}.so").write_text(random.randbytes(megabytes << 19).hex())
        if name == "cuda_nvcc":
            add_nvcc(Path(folder, "top"), "12.6.3")
        return subprocess.check_output(["tar", "-cI", "xz -0 -T1", "top"], cwd=folder)


def timed(start, given=""):
    """Returns the seconds, and the most memory in MiB that the process itself has held."""
    peak = 0
    os.sync()
    began = time.perf_counter()
    process = start(stdin=subprocess.PIPE, stdout=subprocess.DEVNULL, text=True)
    with process.stdin:
        process.stdin.write(given)
    while process.poll() is None:
        found = re.search(r"VmHWM:\s*(\d+)", Path(f"/proc/{process.pid}/status").read_text())
        peak = int(found[1]) / 1024 if found else peak
        time.sleep(0.02)
    # Without a GPU, the status that ends a whole restore fails.
    if process.returncode not in ((0, 1) if "restore" in process.args else (0,)):
        sys.exit(f"{process.args[0]} failed")
    return time.perf_counter() - began, peak


def run(command, given="", state=""):
    with tempfile.TemporaryDirectory() as home:
        variables = {"HOME": home, "PATH": "/usr/bin:/bin", "XDG_STATE_HOME": state}
        return timed(functools.partial(subprocess.Popen, command, cwd=home, env=variables), given)


def download_lines(mirror, manifest, platform):
    entries = [manifest[name][platform] for name in SIZES]
    packed = sum(int(entry["size"]) for entry in entries) >> 20
    print(f"{len(SIZES)} archives, {packed} MB packed, {sum(SIZES.values())} MB unpacked")
    return "".join(f"{mirror.url}/cuda/redist/{entry['relative_path']} {entry['sha256']}\n"
                   for entry in entries)


def print_ratio(tools, runs):
    by_hand, ours, memory = (statistics.median(column) for column in zip(*runs))
    print(f"{tools} {by_hand:.1f} s; wslcuda {ours:.1f} s, "
          f"{by_hand / ours:.2f} times as fast (medians of {RUNS})")
    return memory


def time_windows(build):
    def zipped(name, megabytes):
        files = windows_toolkit_parts("12.6").get(name, {})
        return pack_zip("top", files | {f"bin/{name}.dll": random.randbytes(megabytes << 19).hex()})

    with Workshop(build) as workshop, contextlib.closing(Mirror()) as mirror:
        parts = {name: zipped(name, megabytes) for name, megabytes in SIZES.items()}
        lines = download_lines(mirror, mirror.publish("cuda", "12.6.3", parts, system="windows"),
                               "windows-x86_64")

        def one_of_each(*options):
            with contextlib.closing(PC()) as pc:
                pc.make_bare()
                pc.windows.sync([])
                by_hand = timed(functools.partial(
                    subprocess.Popen, ["sh", "-c", BY_HAND_ON_WINDOWS, pc.windows.exe],
                    cwd=pc.windows.profile, env=workshop.wine_env), lines)[0]
                ours = timed(functools.partial(
                    pc.start_on_windows, "install", "cuda=12.6.3", "--os", "windows", "--yes",
                    "--mirror", mirror.url, *options))
                pc.on_windows("undo", "--yes")
                return by_hand, *ours
        memory = print_ratio("Under Wine: download, checksum and unpacking in turn",
                             [one_of_each() for _ in range(RUNS)])
        print(f"Its memory with Wine's: {memory:.1f} MiB; with --minimal "
              f"{one_of_each('--minimal')[2]:.1f} MiB")


def time_restore(install):
    with tempfile.TemporaryDirectory() as state:
        run(install, state=state)
        Path(state, "p.ini").write_text("[toolkit]\ncuda = 12.6\nactive = yes\n")
        restore = [install[0], "restore", f"{state}/p.ini", "--offline", *install[3:]]
        unpack = ["sh", "-c", f'for f in {state}/wslcuda/cache/cuda/*.xz; do tar -xf "$f"; done']
        pairs = [(run(unpack)[0], run(restore, state=state)[0]) for _ in range(RUNS)]
    bare, ours = (statistics.median(column) for column in zip(*pairs))
    print(f"tar alone {bare:.1f} s; offline restore {ours:.1f} s, {ours / bare:.2f} of that")


def time_saved_restore(program):
    """A toolkit that `save` has archived is one plain tar file."""
    with tempfile.TemporaryDirectory() as state:
        toolkit = Path(state, "cuda")
        add_nvcc(toolkit, "10.1.243")
        for number, size in enumerate([20 << 10] * 2000 + [96 << 20] * 10):
            (toolkit / f"bin/{number}").write_bytes(random.randbytes(size))
        Path(state, "saved").mkdir()
        subprocess.run("tar -cf saved/cuda-10.1.tar --remove-files cuda; cd saved; "
                       "sha256sum cuda-10.1.tar > cuda-10.1.tar.sha256", shell=True, cwd=state)
        Path(state, "p.ini").write_text("[toolkit]\ncuda = 10.1\n")
        file = f"{state}/saved/cuda-10.1.tar"
        commands = [["openssl", "dgst", "-sha256", file], ["tar", "-xf", file],
                    ["sh", "-c", f"tar -xf {file}; sync -f ."],
                    [program, "restore", f"{state}/p.ini", "--offline", "--yes"]]
        runs = [[run(command)[0] for command in commands] for _ in range(RUNS)]
    checksum, bare, flushed, ours = (statistics.median(column) for column in zip(*runs))
    print(f"A saved toolkit of 1 GB: its checksum alone {checksum:.2f} s; tar alone {bare:.2f} s, "
          f"with a flush {flushed:.2f} s; restore {ours:.2f} s, {ours / max(checksum, bare):.2f} "
          f"of the slower alone, {ours / max(checksum, flushed):.2f} if tar flushes too")


def main(build, part=None):
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    random.seed(1)
    if part == "saved":
        return time_saved_restore(f"{Path(build).resolve()}/bin/wslcuda")
    if part == "windows":
        return time_windows(build)
    mirror = Mirror()
    install = [f"{Path(build).resolve()}/bin/wslcuda", "install", "cuda=12.6.3", "--yes",
               "--mirror", mirror.url]
    manifest = mirror.publish("cuda", "12.6.3", {name: archive(name, megabytes)
                                                 for name, megabytes in SIZES.items()})
    lines = download_lines(mirror, manifest, "linux-x86_64")
    memory = print_ratio("curl, sha256sum and tar", [
        (run(["sh", "-c", BY_HAND], lines)[0], *run(install)) for _ in range(RUNS)])
    print(f"wslcuda's own memory: {memory:.1f} MiB; with --minimal "
          f"{run([*install, '--minimal'])[1]:.1f} MiB")
    time_restore(install)
    time_saved_restore(install[0])
    mirror.close()
    time_windows(build)


if __name__ == "__main__":
    main(*sys.argv[1:])
