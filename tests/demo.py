"""Usage: demo.py BUILD_FOLDER. Shows the two real programs on a simulated PC. Needs root."""

import contextlib
import subprocess
import sys

from sim.distro import GIB
from sim.mirror import Mirror
from sim.pc import PC
from sim.workshop import Workshop


def tell(text):
    print(f"\n=== {text}", flush=True)


def on_windows(pc, *args, expected=None):
    print(f"\nPS C:\\Users\\alice> wslcuda {' '.join(args)}", flush=True)
    result = pc.on_windows(*args)
    print(result.text, end="", flush=True)
    if expected not in (None, result.code):
        sys.exit(f"The demo expected the exit code {expected}, and got {result.code}.")


def in_ubuntu(pc, *args):
    print(f"\nme@ubuntu:~$ wslcuda {' '.join(args)}", flush=True)
    pc.start_in_distro(*args, stdin=subprocess.DEVNULL).wait()


def from_bare_pc_and_back(pc, mirror):
    up = ("up", "torch=2.8", "--yes")
    pc.make_bare()
    pc.gpu("572.83", 12080)
    pc.keep_to_loopback(mirror.url)
    tell("A PC with NVIDIA's driver, and no WSL")
    on_windows(pc, expected=1)
    on_windows(pc, *up, expected=3)

    tell("After the restart, the same command goes on")
    pc.reboot()
    on_windows(pc, *up, expected=0)

    tell("The distro is deleted")
    pc.unregister(pc.distro)
    on_windows(pc)
    on_windows(pc, "up", "--yes", expected=0)


def after_blog_recipes(pc):
    tell("Another PC, after three blog recipes")
    pc.wslconfig("[wsl2]\nmemory=8gb # from a blog\nswap=2GB\n")
    ram = pc.on_windows("--local", "--json").json["facts"]["host"]["machine"]["memory_bytes"]
    wsl_swap = ("/dev/sdc", "partition", 2 * GIB)
    pc.distro.memory(ram // 2, wsl_swap, ("/swapfile", "file", 4 * GIB))
    toolkit = pc.distro.toolkit("12.6", on_path=False)
    in_ubuntu(pc)

    tell("Mending it from inside Ubuntu: the companion passes the command on to Windows")
    in_ubuntu(pc, "config", "set", "memory=8gb", "swap=6G")

    tell("After the restart, and with nvcc added to PATH")
    pc.distro.memory(8 * GIB, ("/dev/sdc", "partition", 6 * GIB))
    pc.distro.append("/home/me/.bashrc", f"export PATH={toolkit}/bin:$PATH\n")
    on_windows(pc)

    tell("Every change can be taken back")
    in_ubuntu(pc, "undo", "--yes")


def main(build):
    print("Setting up a simulated PC: Wine as Windows, a chroot as Ubuntu, a stand-in driver that "
          "interprets the kernel, and scripts as apt and PyTorch.")
    with Workshop(build, user="alice"):
        with contextlib.closing(PC()) as pc, contextlib.closing(Mirror()) as mirror:
            from_bare_pc_and_back(pc, mirror)
        with contextlib.closing(PC()) as pc:
            after_blog_recipes(pc)


if __name__ == "__main__":
    main(sys.argv[1])
