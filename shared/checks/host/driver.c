#include "shared/checks/checks.h"

#include "shared/base/version.h"
#include "shared/compat/driver.h"
#include "shared/compat/toolkit.h"

enum { DEVICE_DISABLED = 22 };

static void advise_driver(const Subject *subject, Finding *finding)
{
    advise(finding, "%s",
           facts_are_of_windows(subject->facts)
               ? TR("Install the current NVIDIA driver.")
               : TR("Install the current NVIDIA driver on Windows. Never install one inside WSL."));
    advise_wslcuda(finding, ON_WINDOWS, "driver");
}

static const char *adapters_text(const HostFacts *host)
{
    if (host->nvml.gpus.count > 0)
        return gpus_text(&host->nvml);
    StrList names = {0};
    FOR_EACH (const Adapter, adapter, host->adapters)
        strlist_add(&names, str_or(adapter->name, TR("An NVIDIA card")));
    return str_join(names, ", ");
}

/* A fault that Linux does not feel is a warning; one that it does feel is the cause. */
static Status by_its_effect(const Subject *subject)
{
    return cuda_fails_everywhere(subject) ? STATUS_FAIL : STATUS_WARN;
}

static void judge_adapters(const Subject *subject, Finding *finding)
{
    const HostFacts *host = subject->host;
    FOR_EACH (const Adapter, adapter, host->adapters) {
        if (adapter->problem_code == 0)
            continue;
        const char *summary =
            adapter->problem_code == DEVICE_DISABLED
                ? str_format(TR("%s is disabled in Device Manager."), adapter->name)
                : str_format(TR("Device Manager reports problem code %lld for %s."),
                             adapter->problem_code, adapter->name);
        bool others_work = host->nvml.outcome == RUN_WORKED || cuda_works_somewhere(subject);
        if (flag(finding, others_work ? STATUS_WARN : STATUS_FAIL, summary)) {
            advise(
                finding, "%s",
                TR("Enable the card under Display adapters, or reinstall its driver and reboot."));
            advise_command(finding, ON_WINDOWS, "devmgmt.msc");
        }
    }
}

static void judge_modes(const Subject *subject, Finding *finding)
{
    const DriverAnswer *nvml = &subject->host->nvml;
    size_t in_tcc = 0;
    FOR_EACH (const Gpu, gpu, nvml->gpus)
        in_tcc += gpu->model == MODEL_TCC;
    FOR_EACH (const Gpu, gpu, nvml->gpus) {
        if (gpu->model == MODEL_TCC) {
            Status status = in_tcc == nvml->gpus.count ? STATUS_FAIL : by_its_effect(subject);
            if (flag(finding, status,
                     str_format(TR("%s is in TCC mode, and WSL passes through only WDDM cards."),
                                gpu->name))) {
                advise(finding, "%s",
                       TR("Switch it to WDDM as administrator, then reboot Windows. Some "
                          "data-centre cards cannot switch."));
                advise_command(finding, ON_WINDOWS, "nvidia-smi -i %d -dm 0",
                               (int)(gpu - nvml->gpus.items));
            }
        } else if (cuda_works_somewhere(subject)) {
            continue;
        } else if (gpu->model == MODEL_MCDM) {
            if (warn(finding, TR("%s is in MCDM mode, which is not known to work in WSL."),
                     gpu->name))
                advise(finding, "%s", TR("If Linux does not see the card, switch it to WDDM."));
        } else if (!str_empty(gpu->capability) && sm_of(gpu->capability) < FIRST_SM_FOR_WSL) {
            if (warn(finding,
                     TR("%s is older than Pascal, the first generation that NVIDIA supports in "
                        "WSL."),
                     gpu->name))
                advise(finding, "%s",
                       TR("A Maxwell card may work all the same. If it does not, use native Linux "
                          "or Windows."));
        }
    }
}

static void judge_health(const Subject *subject, Finding *finding, const char *version)
{
    const HostFacts *host = subject->host;
    RunOutcome outcome = host->nvml.outcome;
    const char *failure = failure_text("nvml.dll", &host->nvml);
    if (!driver_was_asked(&host->nvml) ||
        (outcome == RUN_MISSING && cuda_works_somewhere(subject))) {
        note(finding, TR("%s The version is the one that Windows has on record."), failure);
    } else if (outcome != RUN_WORKED &&
               flag(finding, by_its_effect(subject),
                    str_format(TR("Driver %s does not work properly on Windows. %s"), version,
                               failure))) {
        advise(finding, "%s", TR("Reboot Windows. If that does not help:"));
        advise_driver(subject, finding);
    }
    if (host->wsl_driver_files == SEEN_NO && host->wsl.installed == SEEN_YES &&
        !cuda_works_somewhere(subject) &&
        flag(finding, by_its_effect(subject),
             str_format(TR("Driver %s has put no files for WSL into System32\\lxss\\lib."),
                        version)))
        advise_driver(subject, finding);
}

static void judge_absence(const Subject *subject, Finding *finding)
{
    const HostFacts *host = subject->host;
    if (cuda_works_somewhere(subject) ||
        (host->adapters.count == 0 && host->adapters_listed != SEEN_YES)) {
        skip(finding, TR("Windows did not tell the driver's version. %s"),
             failure_text("nvml.dll", &host->nvml));
    } else if (host->adapters.count > 0) {
        fail(finding, "%s",
             TR("An NVIDIA card is fitted, but Windows has no NVIDIA driver for it."));
        advise_driver(subject, finding);
    } else {
        fail(finding, "%s", TR("Windows sees no NVIDIA GPU, and CUDA runs on no other."));
        advise(finding,
               TR("If the PC has one, turn it on (laptops switch it off in an eco mode or in the "
                  "firmware), "
                  "then install the driver on Windows from %s"),
               DRIVER_DOWNLOAD_PAGE);
    }
}

void check_host_driver(const Subject *subject, Finding *finding)
{
    const HostFacts *host = subject->host;
    const char *version = host_driver_version(host);
    if (!*version) {
        judge_absence(subject, finding);
        return;
    }
    const char *cuda = str_or(host->nvml.cuda_version, driver_highest_cuda(version));
    const char *measured = *cuda ? str_format(TR("%s, driver %s, for CUDA up to %s."),
                                              adapters_text(host), version, cuda)
                                 : str_format(TR("%s, driver %s."), adapters_text(host), version);
    if (facts_are_of_windows(subject->facts)) {
        /* Any mode serves, and the driver's age counts only against a toolkit or a package. */
        judge_adapters(subject, finding);
        judge_health(subject, finding, version);
    } else if (version_compare(version, WSL_FIRST_DRIVER) < 0) {
        if (flag(finding, cuda_works_somewhere(subject) ? STATUS_WARN : STATUS_FAIL,
                 str_format(TR("Driver %s is too old: WSL needs %s or later."), version,
                            WSL_FIRST_DRIVER)))
            advise_driver(subject, finding);
    } else {
        judge_adapters(subject, finding);
        judge_modes(subject, finding);
        judge_health(subject, finding, version);
    }
    pass(finding, "%s", measured);
}
