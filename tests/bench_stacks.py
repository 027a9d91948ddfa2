"""Usage: bench_stacks.py BUILD_FOLDER [uv|pip]. Times `install torch` against the same commands by
hand, with an index on loopback and empty caches. Needs root.

The wheels are generated, with about the number of files and a third of the bytes of PyTorch for
CUDA 12 and its libraries. The closing `verify` is timed alone and taken off, since with a
stand-in driver its time says nothing."""

import io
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

from sim.index import Index, torch_files, wheel

RUNS = 5
# For each: its small files, and the megabytes of its binaries.
LIBRARIES = {"nvidia_cudnn_cu12": (30, 330), "nvidia_cublas_cu12": (20, 280),
             "nvidia_cusparse_cu12": (10, 130), "nvidia_cusolver_cu12": (10, 130),
             "nvidia_nccl_cu12": (10, 130), "nvidia_cufft_cu12": (10, 90), "sympy": (1500, 0),
             "networkx": (600, 0)}
# This machine's own toolkit is hidden, or verify would try it with the stand-in driver.
WITH_GPU = ('for d in /run /usr/local/cuda*/; do mount -t tmpfs none $d; done; mkdir /run/pc && '
            'printf "572.83 12080 none\\n8.9 0 RTX 4070\\n" > /run/pc/gpu.txt && exec "$@"')


def add(index, folder, name, version, size, *requires, files=None):
    count, megabytes = size
    files = dict(files or {})
    for number in range(count):
        ending = "py" if number % 4 == 0 else "h"
        files[f"{name}/part{number // 25}/file{number}.{ending}"] = f"x = {number}\n" * 400
    if megabytes:
        files[f"{name}/lib/data.bin"] = random.randbytes(1 << 19).hex() * megabytes
    packed = io.BytesIO()
    with zipfile.ZipFile(io.BytesIO(wheel(name, version, *requires, files=files))) as plain, \
            zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED, compresslevel=1) as archive:
        for member in plain.namelist():
            archive.writestr(member, plain.read(member))
    index.files[f"/{folder}/{name.replace('_', '-')}/{name}-{version}-py3-none-any.whl"] = (
        packed.getvalue())


def timed(lines, variables, before):
    """Runs them in a new home, and returns the seconds of each."""
    with tempfile.TemporaryDirectory() as home:
        def run(line):
            os.sync()
            began = time.perf_counter()
            done = subprocess.run(["unshare", "-m", "sh", "-c", WITH_GPU, "-", "sh", "-ec", line],
                                  cwd=home, env=variables | {"HOME": home}, text=True,
                                  stdout=subprocess.PIPE, stderr=subprocess.STDOUT)
            if done.returncode:
                sys.exit(f"{line}\n{done.stdout}")
            return time.perf_counter() - began
        Path(home, ".profile").write_text(f"export LD_LIBRARY_PATH={variables['LD_LIBRARY_PATH']}")
        run(before)
        return [run(line) for line in lines]


def compare(title, by_hand, program, variables, before="true"):
    ours = f"{program} install torch=2.8 --env ./ml --yes"
    runs = [timed([by_hand, f"{program} verify --env ./ml"], variables, before)
            + timed([ours], variables, before) for _ in range(RUNS)]
    hand, verify, own = (statistics.median(column) for column in zip(*runs))
    print(f"{title}: by hand {hand:.2f} s, and verify {verify:.2f} s; wslcuda {own:.2f} s, whose "
          f"own work adds {(own - verify - hand) / hand:.0%} (medians of {RUNS})", flush=True)


def main(build, only=None):
    os.sched_setaffinity(0, sorted(os.sched_getaffinity(0))[:2])
    random.seed(1)
    build, index = Path(build).resolve(), Index()
    index.add_torch("2.8.0", "0.23.0", "12.8")
    for name, size in LIBRARIES.items():
        add(index, "whl/cu128", name, "9.10.2" if "cudnn" in name else "12.8.1", size)
    add(index, "whl/cu128", "torch", "2.8.0+cu128", (11000, 550), *LIBRARIES,
        files=torch_files("2.8.0+cu128", "12.8"))
    add(index, "whl/cpu", "torch", "2.8.0+cpu", (11000, 150), files=torch_files("2.8.0+cpu", None))
    wanted = f"torchvision numpy --index-url {index.url}/whl/cu128"
    with tempfile.TemporaryDirectory() as tools:
        shutil.copy(build / "tests/driver.so", f"{tools}/libcuda.so.1")
        Path(tools, "settings.ini").write_text(f"[wslcuda]\ntorchIndex = {index.url}/whl\n")
        variables = {"PATH": f"{tools}:/usr/bin:/bin", "LD_LIBRARY_PATH": tools,
                     "WSLCUDA_HOME": tools, "PIP_INDEX_URL": f"{index.url}/simple",
                     "PIP_DISABLE_PIP_VERSION_CHECK": "1", "UV_PYTHON_DOWNLOADS": "never",
                     "https_proxy": "http://127.0.0.1:9", "SHELL": "/bin/bash"}
        ours = build / "bin/wslcuda"
        if only != "uv":
            compare("pip, a new environment",
                    "python3 -m venv ml; ml/bin/pip install 'pip>=23.2.1' || true; "
                    f"ml/bin/pip install torch==2.8.* {wanted}", ours, variables)
        if only != "pip" and (build / "tools/uv/bin/uv").exists():
            Path(tools, "uv").symlink_to((build / "tools/uv/bin/uv").resolve())
            install = f"uv pip install --python ml torch==2.8.0+cu128 {wanted}"
            compare("uv, a new environment", f"uv venv ml; {install}", ours, variables)
            compare("uv, in place of a CPU build", install, ours, variables,
                    f"uv venv ml; uv pip install --python ml torch --index-url {index.url}/whl/cpu")
    index.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
