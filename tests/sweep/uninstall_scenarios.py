"""`uninstall`, and the mending of a toolkit's header."""

from sim.software import MATH_HEADER, glibc_headers

from .scenarios import PREFIX, SYSTEM_PREFIX, earlier, install, lone, undone

UNINSTALL = ("uninstall", "cuda=12.6", "--yes")


def uninstall(machine):
    earlier(machine, install("cuda=12.6", "cudnn=9.5.1", "--minimal"))
    return UNINSTALL


def uninstall_used(machine):
    words = uninstall(machine)
    machine.distro.write(f"{PREFIX}/include/mine.h", "mine")
    return words


def uninstall_add_on(machine):
    uninstall(machine)
    return ("uninstall", "cudnn", "--yes")


def uninstall_for_system(machine):
    earlier(machine, install("cuda=12.6", "--minimal", "--system"))
    return UNINSTALL


def mend_foreign_header(machine):
    root = machine.distro.toolkit("12.6")
    machine.distro.env["PATH"] += f":{root}/bin"
    machine.distro.write(f"{root}/include/crt/math_functions.h", MATH_HEADER)
    glibc_headers(machine.distro, 43)
    return ("fix", "toolkit.compiler", "--yes")


SCENARIOS = [
    lone("uninstall", uninstall, "uninstall", scope="/home/me", folders=(PREFIX,)),
    lone("uninstall-used", uninstall_used, "uninstall", scope="cuda-12.6", folders=(PREFIX,)),
    lone("uninstall-add-on", uninstall_add_on, "uninstall", scope="cuda-12.6", folders=(PREFIX,)),
    lone("uninstall-under-sudo", uninstall_for_system, "apply-step", folders=(SYSTEM_PREFIX,)),
    lone("undo-uninstall", undone(uninstall), "undo", scope="cuda-12.6", folders=(PREFIX,)),
    lone("undo-uninstall-used", undone(uninstall_used), "undo", scope="cuda-12.6",
         folders=(PREFIX,)),
    lone("fix-cuda-header", mend_foreign_header, "fix", scope=".local/", folders=(PREFIX,))]
