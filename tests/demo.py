"""Usage: demo.py BUILD_FOLDER. Shows the two real programs on a simulated PC. Needs root."""

import contextlib
import subprocess
import sys

from sim.distro import GIB
from sim.pc import PC
from sim.workshop import Workshop


def tell(text):
    print(f"\n=== {text}", flush=True)


def on_windows(pc, *args):
    print(f"\nPS C:\\Users\\alice> wslcuda {' '.join(args)}", flush=True)
    print(pc.on_windows(*args).text, end="", flush=True)


def in_ubuntu(pc, *args):
    print(f"\nme@ubuntu:~$ wslcuda {' '.join(args)}", flush=True)
    pc.start_in_distro(*args, stdin=subprocess.DEVNULL).wait()


def main(build):
    print("Setting up a simulated PC: Wine as Windows, a chroot as Ubuntu, a stand-in driver.")
    with Workshop(build, user="alice"), contextlib.closing(PC()) as pc:
        tell("A PC before WSL is installed")
        services, distros = pc.windows.services, pc.distros
        pc.windows.services, pc.distros = set(), []
        on_windows(pc)
        pc.windows.services, pc.distros = services, distros

        tell("The same PC after three blog recipes")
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


if __name__ == "__main__":
    main(sys.argv[1])
