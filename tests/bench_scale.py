"""Usage: bench_scale.py BUILD_FOLDER. Measures at the usual size and at ten times it. Needs root.

The cost is linear if it grows at most tenfold."""

import contextlib
import json
import os
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from sim.pc import PC
from sim.workshop import Workshop

REPORT = Path(__file__).resolve().parent / "fixtures/format-1/report.json"
QUIET = dict(stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
RUNS = 7


def write(path, text=""):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text)


def venv(root, packages):
    site = root / "lib/python3.11/site-packages"
    write(root / "pyvenv.cfg", "version = 3.11.9\n")
    write(site / "torch/version.py", "__version__ = '2.8.0+cu126'\ncuda = '12.6'\n")
    for name in ("torch", *(f"package{n}" for n in range(packages - 1))):
        (site / f"{name}-2.8.0.dist-info").mkdir()
    return site


def environments(home, scale):
    for number in range(5 * scale):
        venv(home / f"envs/{number}", 400)
    return ["--env", home / "envs/0"]


def packages(home, scale):
    venv(home / "ml", 2000 * scale)
    for number in range(20 * scale):
        write(home / f".cache/pip/wheels/{number}/built{number}-1-cp311-cp311-linux_x86_64.whl")
    return ["--env", home / "ml"]


def conda_packages(home, scale):
    site = home / "ml/lib/python3.11/site-packages"
    write(site / "torch/version.py", "cuda = '12.6'\n")
    write(home / "ml/bin/python3")
    names = [f"package{n}-1.0-h0_0" for n in range(2000 * scale)]
    for name in names:
        write(home / f"ml/conda-meta/{name}.json")
    write(home / "ml/conda-meta/history", "".join(f"+nvidia/linux-64::{n}\n" for n in names))
    return ["--env", home / "ml"]


def changed_packages(home, scale):
    """A profile has worked, and the status, which does not, looks for what has changed since."""
    site = venv(home / "ml", 2000 * scale)
    arguments = ["--env", home / "ml"]
    run(home, arguments)
    for generation in list(home.glob("state/profiles/*/0*")):
        write(generation.with_suffix(".worked"))
    (site / "package1-2.8.0.dist-info").rename(site / "package1-3.0.dist-info")
    return arguments


def activation(home, scale):
    venv(home / "ml", 1)
    write(home / "ml/bin/activate", "".join(f"export V{n}=$HOME/{n}\n" for n in range(500 * scale)))
    return ["--env", home / "ml"]


def profile(home, scale):
    sections = []
    for number in range(5 * scale):
        write(home / f"p/{number}", "".join(f"package{n}==1.0\n" for n in range(400)))
        sections.append(f"[environment {number}]\nfolder=~/{number}\nkind=venv\npython=3.11\n"
                        f"pip={number}\n")
    write(home / "p/profile.ini", "".join(sections))
    return ["restore", home / "p/profile.ini", "--dry-run"]


def replay(home, scale):
    report = json.loads(REPORT.read_text())
    first = report["facts"]["distros"][0]
    report["facts"]["distros"] = [first | {"name": f"d{n}"} for n in range(3 * scale)]
    write(home / "report", json.dumps(report))
    return ["--json", "--replay", home / "report"]


def run(home, arguments):
    """Returns the processor time of the program and its children."""
    process = subprocess.Popen(
        [Path(sys.argv[1]).resolve() / "bin/wslcuda", *arguments], cwd=home, **QUIET,
        env={"HOME": home, "WSLCUDA_HOME": home / "state", "PATH": "/usr/bin:/bin"})
    _, status, usage = os.wait4(process.pid, 0)
    process.returncode = os.waitstatus_to_exitcode(status)
    if process.returncode not in (0, 1):
        sys.exit(f"wslcuda {arguments} ended with {process.returncode}")
    return usage.ru_utime + usage.ru_stime


def processor_time(prepare, scale):
    with tempfile.TemporaryDirectory() as folder:
        arguments = prepare(Path(folder), scale)
        return statistics.median(run(Path(folder), arguments) for _ in range(RUNS))


def simulated(scale):
    """Wine's server does much of the work, so this one is the time on the clock."""
    with contextlib.closing(PC()) as pc:
        for number in range(3 * scale - 1):
            pc.add_distro(f"Distro{number}")
        pc.distro.write("/var/lib/dpkg/status", "".join(
            f"Package: package{n}\nStatus: install ok installed\nDescription: {'word ' * 150}\n\n"
            for n in range(2000 * scale)))
        seconds = []
        for _ in range(3):
            began = time.perf_counter()
            report = pc.on_windows("--json").json
            seconds.append(time.perf_counter() - began)
            if report["handshake"] != "live" or len(report["facts"]["distros"]) != 3 * scale:
                sys.exit("not every distro has answered")
        return statistics.median(seconds)


def show(title, usual, tenfold):
    print(f"{title:<58}{usual * 1000:>9.1f} ms{tenfold * 1000:>9.1f} ms{tenfold / usual:>7.1f}",
          flush=True)


def main(build):
    print(f"{'':<58}{'usual':>12}{'ten times':>12}{'ratio':>7}")
    for title, prepare in [
            ("Status, 5 or 50 environments of 400 packages", environments),
            ("Status, 2,000 or 20,000 pip packages in one", packages),
            ("Status, 2,000 or 20,000 conda packages in one", conda_packages),
            ("Status, what has changed among 2,000 or 20,000 packages", changed_packages),
            ("Status, an activation of 500 or 5,000 lines", activation),
            ("Preview of a restore, 5 or 50 environments", profile),
            ("Replay, 3 or 30 distros", replay)]:
        show(title, processor_time(prepare, 1), processor_time(prepare, 10))
    with Workshop(build):
        show("From Windows, 3 or 30 distros, 2,000 or 20,000 in dpkg", simulated(1), simulated(10))


if __name__ == "__main__":
    main(sys.argv[1])
