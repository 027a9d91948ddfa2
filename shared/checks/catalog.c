#include "checks/checks.h"

const Check all_checks[] = {
    {"host.windows", check_host_windows, CHECK_HOST, TR_LATER("Windows is new enough"),
     TR_LATER("Reads the Windows build number. WSL gets the GPU from build 19044 (Windows 10 21H2) "
              "and in every Windows 11. On an older build no driver helps.")},
    {"host.wsl", check_host_wsl, CHECK_HOST, TR_LATER("WSL is installed and its distros start"),
     TR_LATER("Looks at virtualisation, the WSL installation, a pending reboot, the registered "
              "distros and their disks, and whether the distros that were asked did start. When "
              "one does not, it says whether its disk is still there, because reinstalling a "
              "distro deletes that disk.")},
    {"host.driver", check_host_driver, CHECK_HOST, TR_LATER("Windows has a working NVIDIA driver"),
     TR_LATER("Lists NVIDIA's adapters and asks the driver (NVML) for its version, its mode and "
              "the highest CUDA that it runs. WSL uses this Windows driver and never one of its "
              "own. It needs version 495 or later and a card in WDDM mode; a card in TCC mode is "
              "not passed through.")},
    {"host.wslconfig", check_host_wslconfig, CHECK_HOST,
     TR_LATER(".wslconfig means to WSL what it seems to"),
     TR_LATER("Reads .wslconfig in the Windows profile by WSL's own grammar. WSL silently uses a "
              "default for memory=8gb, takes no ; comments and never sees .wslconfig.txt. The "
              "check fails on a value that puts data or the GPU at risk, above all a swapFile that "
              "names a distro's disk, which WSL would format.")},
    {"host.disk", check_host_disk, CHECK_HOST | CHECK_EITHER_HALF,
     TR_LATER("The Windows drives have room"),
     TR_LATER("Measures the free space on the drives that hold the distros and the swap. Both are "
              "files that grow, and df inside Linux does not show the drive filling. It warns "
              "below 10 GB or when the swap could not grow to its size, and fails below 1 GB.")},
    {"distro.wsl2", check_distro_wsl2, CHECK_WSL_ONLY | CHECK_EITHER_HALF,
     TR_LATER("The distro runs on WSL2"),
     TR_LATER("Reads the kernel release. WSL1 has no GPU at all, and kernels before 5.10.43.3 have "
              "failed with current CUDA programs.")},
    {"distro.conf", check_distro_conf, CHECK_WSL_ONLY, TR_LATER("/etc/wsl.conf is read in full"),
     TR_LATER("Reads /etc/wsl.conf by WSL's own grammar, where one syntax error loses the rest of "
              "the file. It also finds memory and swap settings, which work only in .wslconfig on "
              "Windows, and a default user that is missing.")},
    {"gpu.device", check_gpu_device, CHECK_WSL2_ONLY, TR_LATER("WSL passes the GPU through"),
     TR_LATER("Looks for /dev/dxg, for the driver's files in /usr/lib/wsl/lib, and at the settings "
              "that turn them off. It is normal in WSL that /dev/nvidia0 is missing and that lspci "
              "and lsmod show nothing of NVIDIA.")},
    {"gpu.smi", check_gpu_smi, 0, TR_LATER("nvidia-smi lists the GPU"),
     TR_LATER("Runs nvidia-smi under a deadline; in WSL, the one in /usr/lib/wsl/lib. Some drivers "
              "crash it while CUDA works, which is only a warning. Never install nvidia-utils in "
              "WSL to get it.")},
    {"gpu.cuda", check_gpu_cuda, 0, TR_LATER("The CUDA driver starts"),
     TR_LATER("Loads libcuda.so.1 in a child process under a deadline, starts it and counts the "
              "GPUs; in WSL, from /usr/lib/wsl/lib alone. This is the first thing that every CUDA "
              "program does, and it needs no toolkit. It runs no kernel.")},
    {"gpu.version", check_gpu_version, CHECK_WSL2_ONLY, TR_LATER("Both sides see the same driver"),
     TR_LATER("Compares the driver version that Linux sees with the one that Windows has. They "
              "differ when the driver was updated while WSL ran. That nvidia-smi's own version "
              "differs from the driver's is normal.")},
    {"memory.applied", check_memory_applied, CHECK_WSL2_ONLY,
     TR_LATER("The VM has the memory that was set"),
     TR_LATER("Compares MemTotal with the memory in .wslconfig, or with WSL's default of half the "
              "PC's. The kernel keeps a few percent. It also reports programs that the kernel "
              "killed for lack of memory in the last day, of which a shell says only \"Killed\".")},
    {"swap.active", check_swap_active, CHECK_WSL2_ONLY,
     TR_LATER("The VM has the swap that was set"),
     TR_LATER("Compares WSL's swap disk in /proc/swaps with the swap in .wslconfig, or with WSL's "
              "default of a quarter of the VM's memory. WSL starts without a word when that disk "
              "fails. The Windows page file does not count as swap.")},
    {"swap.persistent", check_swap_persistent, CHECK_WSL2_ONLY,
     TR_LATER("The swap survives a restart"),
     TR_LATER("Looks for swap that was made by hand. WSL does not turn on the swap lines of "
              "/etc/fstab, with or without systemd, so such swap is gone after each restart. Swap "
              "set in .wslconfig comes back every time, also after a distro is reinstalled.")},
    {"toolkit.installed", check_toolkit_installed, 0, TR_LATER("A CUDA toolkit is installed"),
     TR_LATER("Finds the toolkits on PATH, in CUDA_HOME and in the usual folders, and reads their "
              "versions from their files. The CUDA version that nvidia-smi shows is the most that "
              "the driver runs, and no sign of a toolkit.")},
    {"toolkit.path", check_toolkit_path, 0, TR_LATER("The shell leads to one toolkit"),
     TR_LATER("Checks that nvcc is on PATH, and that CUDA_HOME, CUDA_PATH and LD_LIBRARY_PATH, "
              "where set, name the same toolkit. It judges what your terminal sees: started from "
              "Windows or under sudo, it asks your login shell.")},
    {"toolkit.driver", check_toolkit_driver, 0, TR_LATER("The driver runs that toolkit's programs"),
     TR_LATER("Compares the toolkit in use with the highest CUDA of the driver. An older toolkit "
              "always works. From CUDA 11, so does a newer minor version, if programs carry "
              "machine code for the GPU. A newer major version does not.")},
    {0},
};

const Check *check_find(const char *id)
{
    for (const Check *check = all_checks; check->id; check++)
        if (str_eq_nocase(check->id, id))
            return check;
    return NULL;
}
