#include "shared/plan/plan.h"

#include "shared/base/version.h"
#include "shared/compat/driver.h"
#include "shared/compat/toolkit.h"

#include <string.h>

const char *const target_system_names[] = {
    [TARGET_WSL] = "wsl", [TARGET_LINUX] = "linux", [TARGET_WINDOWS] = "windows", NULL};

void constraints_add_gpu(Constraints *constraints, const char *capability)
{
    int sm = sm_of(capability);
    if (sm > 0 && (constraints->oldest_sm == 0 || sm < constraints->oldest_sm))
        constraints->oldest_sm = sm;
    if (sm > constraints->newest_sm)
        constraints->newest_sm = sm;
}

void constraints_look_up_cuda(Constraints *constraints, const char *driver)
{
    constraints->driver_cuda = driver_highest_cuda(driver);
    constraints->driver_cuda_is_unconfirmed = driver_highest_cuda_is_unconfirmed(driver);
}

static void learn(Constraints *constraints, const DriverAnswer *answer)
{
    constraints->driver = str_or(constraints->driver, answer->driver_version);
    constraints->driver_cuda = str_or(constraints->driver_cuda, answer->cuda_version);
    if (constraints->oldest_sm > 0)
        return;
    FOR_EACH (const Gpu, gpu, answer->gpus)
        constraints_add_gpu(constraints, gpu->capability);
}

Constraints constraints_measured(const HostFacts *host, const DistroFacts *distro)
{
    Constraints constraints = {0};
    if (distro) {
        constraints.system = distro->platform == PLATFORM_LINUX ? TARGET_LINUX : TARGET_WSL;
        if (distro->platform == PLATFORM_WINDOWS)
            constraints.system = TARGET_WINDOWS;
        constraints.python_at_hand = distro->python.environment.python_version;
        constraints.sources = distro->python.sources;
        constraints.toolkits = &distro->toolkits;
        constraints.glibc = distro->toolkits.glibc;
        learn(&constraints, &distro->gpu.cuda_of_visible);
        learn(&constraints, &distro->gpu.cuda);
        learn(&constraints, &distro->gpu.smi);
        learn(&constraints, &distro->gpu.nvml);
    }
    if (host) {
        learn(&constraints, &host->nvml);
        constraints.driver = str_or(constraints.driver, host_driver_version(host));
    }
    /* The driver's own answer comes first, the table second. */
    if (str_empty(constraints.driver_cuda))
        constraints_look_up_cuda(&constraints, constraints.driver);
    return constraints;
}

Error capabilities_parse(StrList typed, StrList *capabilities)
{
    StrList words = str_split(str_join(typed, ","), ",; ");
    FOR_EACH (const char *, word, words) {
        const char *text = str_lower(*word);
        text = str_or(str_or(str_after(text, "sm_"), str_after(text, "compute_")), text);
        long long number = 0;
        if (str_to_number(text, &number))
            text = str_format("%lld.%lld", number / 10, number % 10);
        if (text[strspn(text, "0123456789.")] || version_length(text) != 2 ||
            sm_of(text) < cuda_releases[0].lowest_sm)
            return error_refused(
                str_format(TR("%s is no compute capability, such as 8.6 or sm_86."), *word));
        strlist_add_once(capabilities, capability_of(sm_of(text)));
    }
    return typed.count > 0 && words.count == 0
               ? error_refused(TR("--capability needs a value, such as 8.6."))
               : NULL;
}

const char *capabilities_text(const Constraints *constraints)
{
    return constraints->oldest_sm == constraints->newest_sm
               ? capability_of(constraints->oldest_sm)
               : str_format(TR("%s and %s"), capability_of(constraints->oldest_sm),
                            capability_of(constraints->newest_sm));
}

bool driver_runs(const Constraints *constraints, const char *cuda)
{
    const char *minimum = driver_minimum_for(cuda, constraints->system != TARGET_LINUX);
    if (!str_empty(constraints->driver) && *minimum)
        return version_compare(constraints->driver, minimum) >= 0;
    return !cuda_is_beyond_driver(constraints, cuda);
}

bool cuda_is_beyond_driver(const Constraints *constraints, const char *cuda)
{
    /* NVIDIA's minimum for that CUDA says the same as a reported row. */
    bool is_certain = !constraints->driver_cuda_is_unconfirmed || *driver_minimum_for(cuda, true);
    return !str_empty(constraints->driver_cuda) && is_certain &&
           toolkit_fit(cuda, constraints->driver_cuda) == FIT_TOO_NEW;
}

bool cuda_compiles_with_glibc(const Constraints *constraints, const char *cuda)
{
    return constraints->system == TARGET_WINDOWS ||
           version_is_between(cuda, oldest_cuda_for_glibc(constraints->glibc), NULL);
}

bool cuda_serves_gpus(const Constraints *constraints, const char *cuda)
{
    const CudaRelease *release = cuda_release(cuda);
    int sms[] = {constraints->oldest_sm, constraints->newest_sm};
    for (size_t i = 0; i < COUNT_OF(sms); i++) {
        GpuCode code = cuda_code_for(release, sms[i]);
        if (code == CODE_NONE || code == CODE_PTX)
            return false;
    }
    return true;
}
