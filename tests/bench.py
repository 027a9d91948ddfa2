"""Usage: bench.py BUILD_FOLDER. Times the status, here and on a simulated PC. Needs root."""

import contextlib
import itertools
import os
import shutil
import statistics
import subprocess
import sys
import tempfile
import time
from pathlib import Path

from sim.pc import PC
from sim.workshop import Workshop

QUIET = dict(stdin=subprocess.DEVNULL, stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
BARE_PYTHON = ["/usr/bin/python3", "-I", "-S", "-c", "pass"]


def medians(runs, *jobs):
    """In milliseconds. The jobs take turns, so that a busy moment meets them alike."""
    def once(job):
        began = time.perf_counter()
        job()
        return (time.perf_counter() - began) * 1000
    return map(statistics.median, zip(*([once(job) for job in jobs] for _ in range(runs))))


def peak_memory(command, env):
    measured = subprocess.run(["/usr/bin/time", "-f", "%M", *command], env=env, text=True,
                              stdout=subprocess.DEVNULL, stderr=subprocess.PIPE)
    return f"{int(measured.stderr.split()[-1]) / 1024:.1f} MiB"


def local_status(title, command, env=None):
    ours, python = medians(300, *(lambda words=words: subprocess.run(words, env=env, **QUIET)
                                  for words in (command, BARE_PYTHON)))
    print(f"{title}: {ours:.1f} ms, {ours / python:.2f} of bare Python's {python:.1f} ms; "
          f"{peak_memory(command, env)}", flush=True)


def with_gpu_packages(command, root):
    """The first status has no cache of wslcuda's, and the files are in the page cache."""
    with tempfile.TemporaryDirectory() as home:
        env = os.environ | {"HOME": home, "XDG_CACHE_HOME": f"{home}/cache",
                            "CONDA_PREFIX": str(root), "PATH": f"{root}/bin:{os.environ['PATH']}"}

        def first_status():
            shutil.rmtree(f"{home}/cache", ignore_errors=True)
            subprocess.run(command, env=env, **QUIET)

        first, = medians(21, first_status)
        shutil.rmtree(f"{home}/cache")
        print(f"The first status with the real {root.name} active: {first:.0f} ms; "
              f"{peak_memory(command, env)}", flush=True)
        local_status("Each later one", command, env)


def fill_with_projects(home, count, packages):
    """Git checkouts, each with a venv that has no GPU package."""
    for number in range(count):
        project = Path(home, f"projects/app{number}")
        site = project / ".venv/lib/python3.11/site-packages"
        files = {project / ".venv/pyvenv.cfg": "version = 3.11.9\n",
                 project / ".git/HEAD": "ref: refs/heads/main\n",
                 project / ".git/refs/heads/main": "a" * 40,
                 project / ".git/config": '[remote "origin"]\nurl = git@host:app\n'}
        files |= {site / f"package{n}-1.0.dist-info/INSTALLER": "pip\n" for n in range(packages)}
        for path, text in files.items():
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)


def on_this_machine(build):
    """Each has a home of its own, with a profile that the first run writes."""
    real = Path(os.environ.get("WSLCUDA_REAL", f"{build}/real"))
    environments = sorted(real.glob("*/conda-meta"))
    command = [f"{build}/bin/wslcuda"]
    with tempfile.TemporaryDirectory() as home:
        local_status("Local status", command, os.environ | {"HOME": home})
        for name in ("packages", "torchvision"):
            if (real / name).exists():
                with_gpu_packages(command, real / name)
        if (real / "torch").exists():
            local_status("With a real PyTorch active", [*command, "--env", real / "torch"],
                         os.environ | {"HOME": home})
            Path(home, ".conda").mkdir()
            Path(home, ".conda/environments.txt").write_text(
                "".join(f"{meta.parent}\n" for meta in environments))
            local_status(f"With {len(environments)} real environments", command,
                         os.environ | {"HOME": home})
    with tempfile.TemporaryDirectory() as home:
        fill_with_projects(home, 50, 150)
        local_status("With 50 projects of 150 packages", command, os.environ | {"HOME": home})


@contextlib.contextmanager
def open_console(windows):
    """Yields a function that runs a line in cmd.exe. Without a console that is already there, each
    wsl.exe would start one of its own."""
    terminal, screen = os.openpty()
    shell = windows.start(["cmd.exe", "/q", "/k"], env={"EXE": windows.exe}, stderr=screen,
                          stdin=subprocess.PIPE, stdout=subprocess.PIPE)

    def enter(line, expected):
        shell.stdin.write(f"{line} & echo ENDED\r\n".encode())
        shell.stdin.flush()
        said = b"".join(itertools.takewhile(lambda text: b"ENDED" not in text, shell.stdout))
        if expected.encode() not in said:
            sys.exit(f"{line} has not printed {expected}, but:\n{said.decode()}")

    enter("echo ready", "ready")
    yield enter
    shell.communicate(b"exit\r\n")
    os.close(terminal)
    os.close(screen)


def on_a_simulated_pc(build):
    with Workshop(build), contextlib.closing(PC()) as pc, open_console(pc.windows) as enter:
        pc.distro.toolkit("12.6")
        if pc.in_distro("--json").json["handshake"] != "live":
            sys.exit("the two sides have not met")
        for title, fault, runs in [("answers at once", "none", 21), ("takes a second", "slow", 21),
                                   ("hangs", "hang", 3)]:
            pc.gpu(fault=fault)
            pc.windows.sync(pc.distros)
            windows, distro, wine = medians(
                runs, lambda: enter('"%EXE%"', "use the GPU"),
                lambda: pc.start_in_terminal(["wslcuda"], **QUIET).wait(),
                lambda: enter('"%EXE%" --version', "wslcuda"))
            print(f"Combined status, with a driver that {title}: {windows / 1000:.2f} s from "
                  f"Windows, {distro / 1000:.2f} s from the distro; Wine starts a program in "
                  f"{wine / 1000:.2f} s", flush=True)


if __name__ == "__main__":
    on_this_machine(sys.argv[1])
    on_a_simulated_pc(sys.argv[1])
