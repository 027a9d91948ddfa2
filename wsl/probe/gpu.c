#include "wsl/probe/probes.h"

#include "shared/base/size.h"
#include "shared/compat/error_codes.h"
#include "shared/os/files.h"
#include "shared/probe/file.h"
#include "wsl/os/linux.h"

/* In WSL the question is whether WSL's own files work, whatever the user's settings add to them. */
static StrList probe_environment(bool in_wsl)
{
    return in_wsl ? STRLIST("CUDA_VISIBLE_DEVICES", "LD_PRELOAD", "LD_LIBRARY_PATH=" WSL_LIB)
                  : STRLIST("CUDA_VISIBLE_DEVICES");
}

GpuProbe gpu_probe_start(Platform platform, int timeout_seconds)
{
    bool in_wsl = platform != PLATFORM_LINUX;
    StrList environment = probe_environment(in_wsl);
    const char *folder = in_wsl ? WSL_LIB "/" : "";
    const char *smi = in_wsl ? WSL_LIB "/nvidia-smi"
                             : str_or(os_find_program("nvidia-smi", os_variable("PATH")),
                                      os_find_program("nvidia-smi", SYSTEM_PATH));
    GpuProbe probe = {.in_wsl = in_wsl};
    probe.cuda = driver_probe_start("cuda", str_format("%slibcuda.so.1", folder), environment,
                                    timeout_seconds);
    probe.nvml = driver_probe_start("nvml", str_format("%slibnvidia-ml.so.1", folder), environment,
                                    timeout_seconds);
    probe.smi = smi_probe_start(smi, true, environment, timeout_seconds);
    probe.smi_table = smi_probe_start(smi, false, environment, timeout_seconds);
    return probe;
}

static Seen nvidia_card_on_pci(void)
{
    static const char devices[] = "/sys/bus/pci/devices";
    StrList names = {0};
    if (os_list_folder(devices, &names).code)
        return SEEN_UNKNOWN;
    FOR_EACH (const char *, name, names)
        if (str_starts(file_text(str_format("%s/%s/vendor", devices, *name)), "0x10de"))
            return SEEN_YES;
    return SEEN_NO;
}

/* WSL can fail with many GPUs and work with a few, and the user may already have chosen those. */
static DriverAnswer ask_with_visible_devices(const GpuProbe *probe, const ShellFacts *shell)
{
    StrList environment = probe_environment(probe->in_wsl);
    strlist_add(&environment, str_format("CUDA_VISIBLE_DEVICES=%s", shell->cuda_visible_devices));
    long long seconds_left = (probe->cuda.task.deadline - os_monotonic_ms()) / 1000;
    DriverProbe again =
        driver_probe_start("cuda", probe->cuda.path, environment, (int)size_max(seconds_left, 2));
    return driver_probe_finish(&again);
}

GpuFacts gpu_probe_finish(GpuProbe *probe, const ShellFacts *shell)
{
    GpuFacts gpu = {.device = probe_presence(probe->in_wsl ? "/dev/dxg" : "/dev/nvidiactl")};
    if (probe->in_wsl) {
        gpu.wsl_folder = seen_if(folder_names(WSL_LIB).count > 0);
        gpu.libdxcore = probe_presence(WSL_LIB "/libdxcore.so");
        gpu.libcuda = probe_presence(WSL_LIB "/libcuda.so.1");
        gpu.smi_on_system_path = seen_if(os_find_program("nvidia-smi", SYSTEM_PATH));
    }
    gpu.cuda = driver_probe_finish(&probe->cuda);
    if (gpu.cuda.outcome == RUN_REFUSED && gpu.cuda.code == CUDA_OUT_OF_MEMORY &&
        !str_empty(shell->cuda_visible_devices))
        gpu.cuda_of_visible = ask_with_visible_devices(probe, shell);
    gpu.nvml = driver_probe_finish(&probe->nvml);
    gpu.smi = smi_probe_finish(&probe->smi, true);
    gpu.smi_table = smi_probe_finish(&probe->smi_table, false);
    if (!probe->in_wsl && gpu.cuda.outcome != RUN_WORKED)
        gpu.pci_card = nvidia_card_on_pci();
    return gpu;
}
