#include "shared/checks/checks.h"

#include "shared/base/version.h"
#include "shared/checks/software/software.h"
#include "shared/compat/driver.h"
#include "shared/compat/error_codes.h"

enum { MANY_GPUS = 4 };

static bool in_wsl(const Subject *subject)
{
    return subject->distro->platform != PLATFORM_LINUX;
}

/* For a check that found the GPU wanting: skips it if an earlier check has named the cause. */
static bool skip_if_explained(const Subject *subject, Finding *finding)
{
    if (gpu_blocker(subject)) {
        skip_because_of(finding, gpu_blocker(subject));
        return true;
    }
    bool safe_mode = conf_flag(&subject->wslconfig, "wsl2.safeMode", false);
    if (!safe_mode && conf_flag(&subject->wslconfig, "wsl2.gpuSupport", true))
        return false;
    skip(finding, TR("Not judged, because %s in .wslconfig turns the GPU off: see host.wslconfig."),
         safe_mode ? "safeMode=true" : "gpuSupport=false");
    return true;
}

static bool judge_switch(const Subject *subject, Finding *finding)
{
    const ConfEntry *enabled = conf_setting(&subject->wsl_conf, "gpu.enabled");
    if (!enabled || enabled->value.number)
        return false;
    if (subject->distro->gpu.libcuda == SEEN_YES)
        warn(finding,
             TR("Line %d of /etc/wsl.conf will turn the GPU off at the distro's next start."),
             enabled->line);
    else
        fail(finding, TR("Line %d of /etc/wsl.conf turns the GPU off: enabled=false under [gpu]."),
             enabled->line);
    advise(finding, "%s", TR("Remove that line, then save your work and stop the distro."));
    propose(finding, (Action){.kind = ACTION_SET_WSL_CONF, .setting = {"gpu.enabled", "true"}});
    advise_wsl(subject, finding, str_format("--terminate %s", distro_word(subject)));
    return true;
}

static void fail_without_plumbing(const Subject *subject, Finding *finding)
{
    const GpuFacts *gpu = &subject->distro->gpu;
    if (gpu->device != SEEN_NO && gpu->wsl_folder != SEEN_NO && gpu->libcuda == SEEN_NO) {
        fail(finding, "%s", TR("NVIDIA's libcuda.so.1 is missing from " WSL_LIB "."));
        if (subject->host && subject->host->wsl_driver_files == SEEN_YES)
            advise(finding, "%s",
                   TR("Windows has the file, but WSL looks for it only when it starts."));
        else
            advise(finding, "%s",
                   TR("Install the current driver on Windows (never one inside WSL), then restart "
                      "WSL. wslcuda driver gives its link."));
        propose_restart(subject, finding);
        return;
    }
    if (gpu->device == SEEN_NO)
        fail(finding, "%s", TR("/dev/dxg is missing, so WSL passes no GPU through."));
    else
        fail(finding, "%s",
             TR("WSL's own GPU libraries (libdxcore.so) are missing from " WSL_LIB "."));
    if (!subject->host)
        note(finding, "%s",
             TR("It takes Windows build 19044 or later, and no gpuSupport=false in .wslconfig."));
    if (conf_setting(&subject->wslconfig, "wsl2.kernel")) {
        advise(finding, "%s",
               TR(".wslconfig names a kernel of its own, which may lack GPU support. Go back to "
                  "WSL's."));
        advise_action(finding, action_set_wslconfig("wsl2.kernel", NULL));
    } else {
        advise(finding, "%s", TR("Update and restart WSL."));
        advise_wsl(subject, finding, "--update");
    }
    propose_restart(subject, finding);
}

void check_gpu_device(const Subject *subject, Finding *finding)
{
    const GpuFacts *gpu = &subject->distro->gpu;
    if (judge_switch(subject, finding))
        return;
    bool lacks_dxcore = gpu->libdxcore == SEEN_NO && gpu->cuda.outcome != RUN_WORKED;
    if (gpu->device == SEEN_NO || gpu->libcuda == SEEN_NO || lacks_dxcore) {
        if (!skip_if_explained(subject, finding))
            fail_without_plumbing(subject, finding);
    } else if (gpu->device == SEEN_YES && gpu->libcuda == SEEN_YES) {
        pass(finding, "%s", TR("/dev/dxg and the driver's files in " WSL_LIB " are there."));
        note(finding, "%s",
             TR("ldconfig's warning that libcuda.so.1 is not a symbolic link is harmless."));
    } else {
        skip(finding, "%s", TR("/dev/dxg or " WSL_LIB " could not be looked at."));
    }
}

static void warn_of_broken_smi(const Subject *subject, Finding *finding, const DriverAnswer *broken)
{
    warn(finding, "%s", failure_text("nvidia-smi", broken));
    if (subject->distro->gpu.cuda.outcome == RUN_WORKED)
        note(finding, "%s", TR("CUDA itself works, so only the monitoring tool is affected."));
    if (!in_wsl(subject)) {
        advise(finding, "%s",
               TR("Install the driver's tools, in the same version as the driver, from your "
                  "distribution."));
        return;
    }
    advise(finding, "%s",
           TR("Install another driver version on Windows; 551 to 560 are known to crash it on some "
              "PCs. "
              "Do not install nvidia-utils in WSL."));
    advise_wslcuda(finding, ON_WINDOWS, "driver");
}

void check_gpu_smi(const Subject *subject, Finding *finding)
{
    const GpuFacts *gpu = &subject->distro->gpu;
    bool cuda_fails = driver_was_asked(&gpu->cuda) && gpu->cuda.outcome != RUN_WORKED;
    if (gpu->smi.outcome != RUN_WORKED) {
        if (skip_if_explained(subject, finding) || !driver_was_asked(&gpu->smi))
            return;
        if (cuda_fails)
            skip(finding, TR("%s The cause is under gpu.cuda."),
                 failure_text("nvidia-smi", &gpu->smi));
        else
            warn_of_broken_smi(subject, finding, &gpu->smi);
    } else if (gpu->smi_table.outcome == RUN_CRASHED) {
        warn_of_broken_smi(subject, finding, &gpu->smi_table);
    } else {
        pass(finding, TR("nvidia-smi lists %s."), gpus_text(&gpu->smi));
    }
    if (!in_wsl(subject) || gpu->smi.outcome != RUN_WORKED || gpu->smi_on_system_path != SEEN_NO)
        return;
    offer(finding, (Action){.kind = ACTION_LINK,
                            .is_a_choice = true,
                            .link = {"/usr/local/bin/nvidia-smi", WSL_LIB "/nvidia-smi"}});
    note(finding, "%s",
         TR("sudo, ssh and services do not find nvidia-smi. Do not install nvidia-utils for "
            "that; a link "
            "is enough: wslcuda fix gpu.smi"));
}

static void advise_on_plain_linux(const GpuFacts *gpu, Finding *finding)
{
    const DriverAnswer *cuda = &gpu->cuda;
    if (cuda->outcome == RUN_REFUSED && cuda->code == CUDA_STUB_LIBRARY)
        advise(finding, "%s",
               TR("Take the toolkit's stubs folder off LD_LIBRARY_PATH. It is for linking only."));
    else if (cuda->outcome == RUN_REFUSED && cuda->code == CUDA_DRIVER_MISMATCH)
        advise(finding, "%s", TR("The driver was updated while it ran. Reboot the machine."));
    else if (gpu->pci_card == SEEN_NO && gpu->device == SEEN_NO)
        advise(
            finding, "%s",
            TR("No NVIDIA card shows on the PCI bus either. CUDA needs a machine that has one."));
    else if (cuda->outcome == RUN_MISSING)
        advise(finding, "%s",
               TR("Install the NVIDIA driver from your distribution, and reboot. A container must "
                  "be started with --gpus all."));
    else
        advise(finding, "%s",
               TR("Reboot. If that does not help, reinstall the NVIDIA driver; dmesg may show why "
                  "it fails."));
}

static const char *driver_name(const Subject *subject)
{
    return half_is_windows(subject->half) ? TR("The CUDA driver (nvcuda.dll)")
                                          : TR("The CUDA driver (libcuda.so.1)");
}

static void fail_cuda(const Subject *subject, Finding *finding)
{
    const GpuFacts *gpu = &subject->distro->gpu;
    fail(finding, "%s", failure_text(driver_name(subject), &gpu->cuda));
    if (gpu->cuda.outcome == RUN_HUNG)
        note(finding, "%s",
             TR("If it is only slow, allow it more time: wslcuda config set "
                "wslcuda.probeTimeout=30"));
    if (half_is_windows(subject->half)) {
        advise(finding, "%s",
               TR("Reboot Windows. If that does not help, install the current NVIDIA driver."));
        advise_wslcuda(finding, ON_WINDOWS, "driver");
        return;
    }
    if (!in_wsl(subject)) {
        advise_on_plain_linux(gpu, finding);
        return;
    }
    size_t gpu_count = gpu->smi.gpus.count > 0 || !subject->host ? gpu->smi.gpus.count
                                                                 : subject->host->nvml.gpus.count;
    if (gpu->cuda.outcome == RUN_REFUSED && gpu->cuda.code == CUDA_OUT_OF_MEMORY &&
        gpu_count >= MANY_GPUS) {
        note(finding,
             TR("This is a known fault of WSL with four or more GPUs (here %zu), and no lack of "
                "memory."),
             gpu_count);
        advise(finding, "%s", TR("Show programs at most three of them."));
        advise_command(finding, IN_DISTRO, "export CUDA_VISIBLE_DEVICES=0,1,2");
        return;
    }
    if (subject->host && subject->host->elevated)
        note(finding, "%s",
             TR("wslcuda ran as administrator. Mixing elevated and ordinary terminals can hide the "
                "GPU, so try an ordinary one."));
    advise(
        finding, "%s",
        TR("Restart WSL. If that does not help, install the current driver on Windows (never one "
           "inside WSL). wslcuda driver gives its link."));
    propose_restart(subject, finding);
}

static void advise_to_show_devices(Finding *finding)
{
    if (half_is_windows(finding->half)) {
        advise(finding, "%s",
               TR("Unless that is meant, remove it, also under \"Edit the system environment "
                  "variables\"."));
        advise_command(finding, ON_WINDOWS, "Remove-Item Env:CUDA_VISIBLE_DEVICES");
    } else {
        advise(finding, "%s",
               TR("Unless that is meant, remove it from your shell's start-up files."));
        advise_command(finding, IN_DISTRO, "unset CUDA_VISIBLE_DEVICES");
    }
}

void check_gpu_cuda(const Subject *subject, Finding *finding)
{
    const GpuFacts *gpu = &subject->distro->gpu;
    const ShellFacts *shell = &subject->distro->shell;
    const DriverAnswer *cuda =
        gpu->cuda_of_visible.outcome == RUN_WORKED ? &gpu->cuda_of_visible : &gpu->cuda;
    if (cuda->outcome != RUN_WORKED) {
        if (skip_if_explained(subject, finding))
            return;
        if (driver_was_asked(cuda))
            fail_cuda(subject, finding);
        else
            skip(finding, "%s", failure_text(driver_name(subject), cuda));
        return;
    }
    if (shell->limits_devices &&
        (str_empty(shell->cuda_visible_devices) || str_starts(shell->cuda_visible_devices, "-"))) {
        warn(finding, TR("CUDA_VISIBLE_DEVICES=%s hides every GPU from your programs."),
             shell->cuda_visible_devices);
        advise_to_show_devices(finding);
    } else if (shell->limits_devices) {
        note(finding, TR("CUDA_VISIBLE_DEVICES=%s limits which GPUs your programs see."),
             shell->cuda_visible_devices);
    }
    if (str_empty(cuda->cuda_version))
        pass(finding, TR("The CUDA driver starts and finds %s."), gpus_text(cuda));
    else
        pass(finding, TR("The CUDA %s driver starts and finds %s."), cuda->cuda_version,
             gpus_text(cuda));
    FOR_EACH (const Gpu, card, cuda->gpus)
        if (!str_empty(card->capability))
            note(finding, TR("%s has compute capability %s."), card->name, card->capability);
}

void check_gpu_version(const Subject *subject, Finding *finding)
{
    const char *in_linux = distro_driver_version(subject->distro);
    const char *on_windows = subject->host ? host_driver_version(subject->host) : "";
    if (str_empty(in_linux)) {
        if (!skip_if_explained(subject, finding))
            skip(finding, "%s", TR("Linux did not tell the driver's version."));
    } else if (str_empty(on_windows)) {
        skip(finding, TR("Linux sees driver %s. The version on Windows is not known."), in_linux);
    } else if (version_compare(in_linux, on_windows) == 0) {
        pass(finding, TR("Linux and Windows both see driver %s."), on_windows);
    } else {
        const char *measured =
            str_format(TR("Linux sees driver %s, but Windows has %s."), in_linux, on_windows);
        if (skip_if_mismatch_is_stale(subject, finding, measured))
            return;
        flag(finding, STATUS_WARN, measured);
        advise(finding, "%s", TR("The driver was probably updated while WSL ran, so restart WSL."));
        propose_restart(subject, finding);
    }
}
