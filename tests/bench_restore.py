"""Usage: bench_restore.py BUILD_FOLDER [MEGABYTES]. Times `restore --offline` of a uv environment
from its saved packages, against uv's own offline install of the same wheels. Both start with an
empty cache, on two cores. Needs root, to hide this machine's /usr/local from the profile."""

import os
import random
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
import zipfile
from pathlib import Path

from sim.index import wheel

RUNS = 5
# Shares of the bytes and numbers of files, about as in PyTorch with NVIDIA's libraries.
LARGE = [(0.27, 11000), (0.19, 20), (0.14, 20), (0.09, 400), (0.06, 10), (0.06, 10), (0.06, 10),
         (0.05, 10), (0.04, 10), (0.04, 10)]
SMALL = 50
HIDDEN = ["unshare", "-mn", "sh", "-c", 'mount -t tmpfs none /usr/local && exec "$@"', "-"]


def write_wheel(folder, name, size, files):
    """Its library packs to about half, as NVIDIA's do."""
    content = {f"{name}/m{number}.py": f"# {random.randbytes(1500).hex()}\n"
               for number in range(files)}
    content[f"{name}/data.bin"] = random.randbytes(size // 2).hex()
    (folder / f"{name}-1.0-py3-none-any.whl").write_bytes(wheel(name, "1.0", files=content))


def main(build, megabytes=2000):
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    random.seed(1)
    build = Path(build).resolve()
    with tempfile.TemporaryDirectory() as name:
        folder = Path(name)
        home, wheels = folder / "home", folder / "wheels"
        variables = {"HOME": str(home), "XDG_STATE_HOME": f"{folder}/state",
                     "PATH": f"{build}/bin:{build}/tools/uv/bin:/usr/bin:/bin"}

        def timed(line, keeps_home=False):
            if not keeps_home:
                shutil.rmtree(home, ignore_errors=True)
                home.mkdir()
            os.sync()
            began = time.perf_counter()
            done = subprocess.run([*HIDDEN, "sh", "-ec", line], cwd=home, env=variables,
                                  capture_output=True, text=True)
            # Without a GPU the closing status fails, which is exit code 1.
            if done.returncode > 1 or not list(home.glob("ml/lib/*/site-packages/small0")):
                sys.exit(f"{line} failed:\n{done.stdout}{done.stderr}")
            return time.perf_counter() - began

        def by_uv(source):
            return ("uv venv --offline --python /usr/bin/python3 ml; "
                    f"uv pip install --offline --no-index --no-deps --python ml {source}")

        wheels.mkdir()
        for number, (share, files) in enumerate(LARGE):
            write_wheel(wheels, f"large{number}", int(share * int(megabytes)) << 20, files)
        for number in range(SMALL):
            write_wheel(wheels, f"small{number}", 0, 100)
        timed(by_uv(f"--find-links {wheels} " + " ".join(
            path.name.split("-")[0] for path in wheels.iterdir())))
        shutil.rmtree(wheels)
        saving = timed("wslcuda save --with-files --yes", keeps_home=True)
        saved = list(folder.glob("state/wslcuda/profiles/saved/packages/*/*.whl"))
        pairs = [(timed(by_uv(" ".join(map(str, saved)))), timed("wslcuda restore --offline --yes"))
                 for _ in range(RUNS)]
        files = sum(len(zipfile.ZipFile(path).namelist()) for path in saved)
        packed = sum(path.stat().st_size for path in saved) >> 20
    uv, ours = (statistics.median(column) for column in zip(*pairs))
    print(f"{len(saved)} packages of {megabytes} MB in {files} files, saved as {packed} MB in "
          f"{saving:.1f} s\nuv alone {uv:.2f} s; offline restore {ours:.2f} s, {ours / uv:.2f} of "
          f"that (medians of {RUNS})")


if __name__ == "__main__":
    main(*sys.argv[1:])
