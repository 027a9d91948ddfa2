#include "shared/checks/checks.h"

/* A row of CHECK_EACH_PACKAGE takes a descriptor's name, title and note for its three %s. */
static const Check catalog[] = {
    {"host.windows", check_host_windows, CHECK_HOST | CHECK_WINDOWS_TOO,
     TR_LATER("Windows is new enough"),
     TR_LATER("Reads the Windows build number. WSL gets the GPU from build 19044 (Windows 10 21H2) "
              "and in every Windows 11. On an older build no driver helps.")},
    {"host.wsl", check_host_wsl, CHECK_HOST, TR_LATER("WSL is installed and its distros start"),
     TR_LATER("Looks at virtualisation, the WSL installation, a pending reboot, the registered "
              "distros and their disks, and whether the distros that were asked did start. When "
              "one does not, it says whether its disk is still there, because reinstalling a "
              "distro deletes that disk.")},
    {"host.driver", check_host_driver, CHECK_HOST | CHECK_WINDOWS_TOO,
     TR_LATER("Windows has a working NVIDIA driver"),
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
    {"host.toolkit", check_host_toolkit, CHECK_HOST | CHECK_WINDOWS_TOO,
     TR_LATER("CUDA for Windows itself fits together"),
     TR_LATER("Compares a toolkit on Windows with the driver, cuDNN, Visual Studio, the processor "
              "and the TensorFlow on PATH. TensorFlow 2.10 was the last to use the GPU there. WSL "
              "needs none of this, so the check can fail only with --os windows.")},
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
    {"gpu.cuda", check_gpu_cuda, CHECK_WINDOWS_TOO, TR_LATER("The CUDA driver starts"),
     TR_LATER("Loads libcuda.so.1 in a child process under a deadline, starts it and counts the "
              "GPUs; in WSL, from /usr/lib/wsl/lib alone. This is the first thing that every CUDA "
              "program does, and it needs no toolkit. It runs no kernel. With --os windows it "
              "loads nvcuda.dll.")},
    {"gpu.version", check_gpu_version, CHECK_WSL2_ONLY, TR_LATER("Both sides see the same driver"),
     TR_LATER("Compares the driver version that Linux sees with the one that Windows has. They "
              "differ when the driver was updated while WSL ran. That nvidia-smi's own version "
              "differs from the driver's is normal.")},
    {"gpu.shadowing", check_gpu_shadowing, 0, TR_LATER("Programs load the right driver"),
     TR_LATER("Looks for libcuda and NVML as the loader would with your settings. A Linux driver "
              "package or a toolkit's stub can come before WSL's files, while nvidia-smi still "
              "works. It names the file that wins, its package, and the line that puts it there.")},
    {"memory.applied", check_memory_applied, CHECK_WSL2_ONLY,
     TR_LATER("The VM has the memory that was set"),
     TR_LATER("Compares MemTotal with the memory in .wslconfig, or with WSL's default of half the "
              "PC's. The kernel keeps a few percent. It also reports programs that the kernel "
              "killed for lack of memory in the last day, of which a shell says only \"Killed\", "
              "and memory and swap of which less than a tenth is left.")},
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
    {"toolkit.gpu", check_toolkit_gpu, 0, TR_LATER("That toolkit compiles for this GPU"),
     TR_LATER("Compares the GPU's compute capability with the toolkit's targets. CUDA 13 dropped "
              "the cards before Turing, and RTX 50 cards need 12.8.")},
    {"toolkit.compiler", check_toolkit_compiler, 0,
     TR_LATER("That toolkit accepts the host compiler"),
     TR_LATER("Finds the compiler that nvcc would start, also through -ccbin in its variables, and "
              "compares it with the limit in the toolkit's own host_config.h. It also reads "
              "whether the toolkit's math_functions.h clashes with that compiler's glibc.")},
    {"cudnn.installed", check_cudnn_installed, 0, TR_LATER("cuDNN is whole and in the right place"),
     TR_LATER("Compares cuDNN's header with its library and companions, and with the toolkit and "
              "the GPU. Copying it into another toolkit than the one in use is a common slip. "
              "Wheels bring their own cuDNN.")},
    {"nccl.installed", check_nccl_installed, 0, TR_LATER("NCCL is whole and in the right place"),
     TR_LATER("Compares NCCL's header with its library. WSL needs 2.12 or later. Only work on "
              "several GPUs needs NCCL at all.")},
    {"python.%s", check_python_framework, CHECK_EACH_PACKAGE | CHECK_WINDOWS_TOO,
     TR_LATER("%s suits this machine"),
     TR_LATER("Reads the build from the files of the active environment, or of --env, without "
              "importing it. Compares it with the driver and the GPU, follows its libraries as the "
              "loader would, and checks the packages beside it. %s")},
    {"python.packages", check_python_packages, CHECK_WINDOWS_TOO,
     TR_LATER("The other GPU packages can run"),
     TR_LATER("Reads the binaries of every other package with GPU code, without importing it. "
              "Follows its libraries and symbols as the loader would, compares its CUDA with the "
              "driver and its kernels with the GPU, and checks its pins and its twins.")},
    {"python.compilers", check_python_compilers, CHECK_WINDOWS_TOO,
     TR_LATER("Packages find their compilers"),
     TR_LATER("Some packages compile as they run. Triton, and so torch.compile, needs a C compiler "
              "and Python.h. FlashInfer, DeepSpeed and extensions need an nvcc of PyTorch's CUDA. "
              "Numba makes PTX, which must be no newer than the driver.")},
    {"python.environments", check_python_environments, CHECK_WINDOWS_TOO,
     TR_LATER("The environments that are not active can use the GPU"),
     TR_LATER("Judges the GPU environments on record, and the current folder's .venv or .pixi, by "
              "the rules for the active one. It only warns. One with CPU builds alone is taken to "
              "be meant, unless it is the current folder's or no other uses the GPU.")},
    {"python.location", check_python_location, CHECK_WSL2_ONLY,
     TR_LATER("Packages and models are on the distro's own disk"),
     TR_LATER("Looks for a GPU environment, or a cache of models, under /mnt/c or another Windows "
              "drive. WSL2 reads those through a file server, so imports, installs and the loading "
              "of models are slow. Your code can stay there.")},
    {"docker.gpu", check_docker_gpu, 0, TR_LATER("Containers can get the GPU"),
     TR_LATER("Tells Docker Engine, Docker Desktop, snap and Podman apart, and compares the "
              "container toolkit and its settings with the driver. It starts no container, and "
              "cannot see driver files inside an image.")},
    {"recovery.profile", check_recovery_profile, CHECK_EITHER_HALF | CHECK_WITHOUT_DISTRO,
     TR_LATER("The set-up would survive a reinstall"),
     TR_LATER("Reinstalling a distro deletes its disk. Each status keeps a profile on the Windows "
              "drive, from which wslcuda restore builds the set-up again. This notices a lost "
              "distro, warns of what could not be downloaded again, and tells what has changed "
              "since it last worked.")},
    {"verify.kernel", check_verify_kernel, CHECK_TRIAL | CHECK_WINDOWS_TOO,
     TR_LATER("A kernel gives the right results"),
     TR_LATER("Part of wslcuda verify. Prices options by Black and Scholes on each GPU, through "
              "the driver alone, and compares every result with the CPU's.")},
    {"verify.nvcc", check_verify_nvcc, CHECK_TRIAL | CHECK_WINDOWS_TOO,
     TR_LATER("A program compiled with nvcc runs"),
     TR_LATER("Part of wslcuda verify. Compiles a small program with the toolkit in use, runs it "
              "and checks its results.")},
    {"verify.%s", check_verify_framework, CHECK_TRIAL | CHECK_EACH_PACKAGE | CHECK_WINDOWS_TOO,
     TR_LATER("%s trains"),
     TR_LATER("Part of wslcuda verify. Takes one training step of a small convolutional network on "
              "the GPU, in your own Python. %s")},
    {"verify.packages", check_verify_packages, CHECK_TRIAL | CHECK_WINDOWS_TOO,
     TR_LATER("The other GPU packages use the GPU"),
     TR_LATER("Part of wslcuda verify. Makes the shortest real GPU call of each other package that "
              "wslcuda knows, and tries torch.compile. A silent fall-back to the CPU fails.")},
    {"build.bazel", check_build_bazel, CHECK_BUILD, TR_LATER("Bazel suits the checkout"),
     TR_LATER("Part of wslcuda build. Compares Bazel with .bazelversion, else with the bounds in "
              "configure.py, else with the tested release. Bazelisk always suits.")},
    {"build.python", check_build_python, CHECK_BUILD,
     TR_LATER("Python can build the wheel, and install it"),
     TR_LATER("Part of wslcuda build. Looks for the packages whose lack would show only half an "
              "hour into the build, and compares the finished wheel's pins with this Python.")},
    {"build.cuda", check_build_cuda, CHECK_BUILD, TR_LATER("./configure finds all of CUDA"),
     TR_LATER("Part of wslcuda build. Looks for each header and library where ./configure would, "
              "in the toolkit that you chose, and compares it with the driver and the GPU. From "
              "TensorFlow 2.18, Bazel downloads CUDA itself.")},
    {"build.compiler", check_build_compiler, CHECK_BUILD,
     TR_LATER("There is a compiler for this build"),
     TR_LATER("Part of wslcuda build. Takes a gcc that the toolkit accepts, also one that is not "
              "the default; from TensorFlow 2.18, clang.")},
    {"build.memory", check_build_memory, CHECK_BUILD, TR_LATER("The memory will last"),
     TR_LATER("Part of wslcuda build. Warns if memory and swap together are under 16 GB, and sizes "
              "Bazel's jobs to the memory.")},
    {"build.disk", check_build_disk, CHECK_BUILD, TR_LATER("The build has a place"),
     TR_LATER("Part of wslcuda build. Warns of less than 30 GB for Bazel's output, also on the "
              "Windows drive under it, and of a checkout on a Windows drive.")},
};

const Check *all_checks(void)
{
    LIST(Check) checks = {0};
    for (const Check *row = catalog; row < catalog + COUNT_OF(catalog); row++) {
        if (!(row->traits & CHECK_EACH_PACKAGE)) {
            *LIST_ADD(checks) = *row;
            continue;
        }
        FOR_ROWS (GpuPackage, descriptor, gpu_packages) {
            Check *check = LIST_ADD(checks);
            *check = *row;
            check->id = str_format(row->id, descriptor->name);
        }
    }
    *LIST_ADD(checks) = (Check){0};
    return checks.items;
}

const GpuPackage *descriptor_of_check(const char *id)
{
    return descriptor_named(str_behind(id, "."));
}

const char *check_title(const Check *check)
{
    if (!(check->traits & CHECK_EACH_PACKAGE))
        return TR(check->title);
    return str_format(TR(check->title), descriptor_of_check(check->id)->title);
}

const char *check_explanation(const Check *check)
{
    if (!(check->traits & CHECK_EACH_PACKAGE))
        return TR(check->explanation);
    const GpuPackage *descriptor = descriptor_of_check(check->id);
    const char *note =
        check->traits & CHECK_TRIAL ? descriptor->trial_note : descriptor->check_note;
    return str_trim(str_format(TR(check->explanation), note ? TR(note) : ""));
}

const Check *check_find(const char *id)
{
    for (const Check *check = all_checks(); check->id; check++)
        if (str_eq_nocase(check->id, id))
            return check;
    return NULL;
}

Error check_unknown(const char *id)
{
    StrList ids = {0};
    for (const Check *check = all_checks(); check->id; check++)
        strlist_add(&ids, check->id);
    const char *nearest = str_nearest(id, ids);
    if (nearest)
        return error_refused(str_format(TR("There is no check %s. Did you mean %s?"), id, nearest));
    return error_refused(
        str_format(TR("There is no check %s. The checks are: %s."), id, str_join(ids, ", ")));
}
