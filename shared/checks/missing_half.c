#include "shared/checks/checks.h"

const char *obstacle_text(const Contact *contact, bool of_host)
{
    switch (contact->obstacle) {
    case OBSTACLE_NOT_ASKED:
        return TR("Not asked, because of --local.");
    case OBSTACLE_NO_WINDOWS:
        return TR("This is plain Linux, not WSL.");
    case OBSTACLE_NO_PROGRAM:
        return of_host ? TR("wslcuda.exe was not found.")
                       : TR("The Linux program wslcuda does not lie beside wslcuda.exe.");
    case OBSTACLE_NO_INTEROP:
        return TR("Linux cannot start Windows programs: WSL's interop handler is missing.");
    case OBSTACLE_INTEROP_DISABLED:
        return TR("Linux cannot start Windows programs: interop is turned off in /etc/wsl.conf.");
    case OBSTACLE_NO_DRIVE:
        return TR("No Windows drive is mounted.");
    case OBSTACLE_NO_HOME:
        return str_format(TR("The two sides have no folder to talk through. %s"), contact->message);
    case OBSTACLE_SWAP_HAZARD:
        return TR("Not started, because WSL could format a disk as swap: see host.wslconfig.");
    case OBSTACLE_DISTRO_BUSY:
        return TR(
            "Not started, because it is being installed or removed, or a disk is being compacted.");
    case OBSTACLE_DISK_MISSING:
        return TR("Not started, because its disk is missing: see host.wsl.");
    case OBSTACLE_DISK_FULL:
        return TR("Not started, because its drive is nearly full: see host.disk.");
    case OBSTACLE_WSL_ERROR:
    case OBSTACLE_START_TIMEOUT:
        if (!of_host)
            return TR("The distro does not start: see host.wsl.");
        return str_format(TR("wslcuda.exe gave no answer. %s"), contact->message);
    default:
        return str_trim(str_format(of_host ? TR("wslcuda.exe gave no answer. %s")
                                           : TR("The Linux program wslcuda gave no answer. %s"),
                                   str_or(contact->message, "")));
    }
}

const char *obstacle_advice(const Contact *contact, bool of_host)
{
    if (!of_host || contact->obstacle == OBSTACLE_NOT_ASKED ||
        contact->obstacle == OBSTACLE_NO_WINDOWS)
        return NULL;
    if (contact->obstacle == OBSTACLE_NO_PROGRAM)
        return TR("Run wslcuda's setup program on Windows, or put wslcuda.exe and wslcuda into "
                  "%LOCALAPPDATA%\\Programs\\wslcuda.");
    if (contact->obstacle == OBSTACLE_NO_INTEROP)
        return TR(
            "Run wslcuda.exe in PowerShell for the whole picture. systemd removes that handler "
            "on WSL up to 1.2.5, so a newer WSL should bring it back.");
    return TR("Run wslcuda.exe in PowerShell for the whole picture.");
}
