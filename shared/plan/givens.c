#include "plan/plan.h"

#include "base/version.h"
#include "compat/driver.h"
#include "compat/toolkit.h"

#include <string.h>

const char *const target_system_names[] = {"wsl", "linux", "windows", NULL};

void givens_add_gpu(Givens *givens, const char *capability)
{
    int sm = sm_of(capability);
    if (sm > 0 && (givens->oldest_sm == 0 || sm < givens->oldest_sm))
        givens->oldest_sm = sm;
    if (sm > givens->newest_sm)
        givens->newest_sm = sm;
}

void givens_look_up_cuda(Givens *givens, const char *driver)
{
    givens->driver_cuda = driver_highest_cuda(driver);
    givens->driver_cuda_is_unconfirmed = driver_highest_cuda_is_unconfirmed(driver);
}

static void learn(Givens *givens, const DriverAnswer *answer)
{
    givens->driver = str_or(givens->driver, answer->driver_version);
    givens->driver_cuda = str_or(givens->driver_cuda, answer->cuda_version);
    if (givens->oldest_sm > 0)
        return;
    FOR_EACH (const Gpu, gpu, answer->gpus)
        givens_add_gpu(givens, gpu->capability);
}

Givens givens_measured(const HostFacts *host, const DistroFacts *distro)
{
    Givens givens = {0};
    if (distro) {
        givens.system = distro->platform == PLATFORM_LINUX ? TARGET_LINUX : TARGET_WSL;
        givens.python_at_hand = distro->python.environment.python_version;
        givens.sources = distro->python.sources;
        givens.glibc = distro->toolkits.glibc;
        learn(&givens, &distro->gpu.cuda_of_visible);
        learn(&givens, &distro->gpu.cuda);
        learn(&givens, &distro->gpu.smi);
        learn(&givens, &distro->gpu.nvml);
    }
    if (host) {
        learn(&givens, &host->nvml);
        givens.driver = str_or(givens.driver, host_driver_version(host));
    }
    /* The driver's own answer comes first, the table second. */
    if (str_empty(givens.driver_cuda))
        givens_look_up_cuda(&givens, givens.driver);
    return givens;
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
            return str_format(TR("%s is no compute capability, such as 8.6 or sm_86."), *word);
        strlist_add_once(capabilities, capability_of(sm_of(text)));
    }
    return typed.count > 0 && words.count == 0 ? TR("--capability needs a value, such as 8.6.")
                                               : NULL;
}

const char *capabilities_text(const Givens *givens)
{
    return givens->oldest_sm == givens->newest_sm
               ? capability_of(givens->oldest_sm)
               : str_format(TR("%s and %s"), capability_of(givens->oldest_sm),
                            capability_of(givens->newest_sm));
}

bool driver_runs(const Givens *givens, const char *cuda)
{
    const char *minimum = driver_minimum_for(cuda, givens->system != TARGET_LINUX);
    if (!str_empty(givens->driver) && *minimum)
        return version_compare(givens->driver, minimum) >= 0;
    return !cuda_is_beyond_driver(givens, cuda);
}

bool cuda_is_beyond_driver(const Givens *givens, const char *cuda)
{
    /* NVIDIA's minimum for that CUDA says the same as a reported row. */
    bool is_certain = !givens->driver_cuda_is_unconfirmed || *driver_minimum_for(cuda, true);
    return !str_empty(givens->driver_cuda) && is_certain &&
           toolkit_fit(cuda, givens->driver_cuda) == FIT_TOO_NEW;
}

bool cuda_compiles_with_glibc(const Givens *givens, const char *cuda)
{
    return givens->system == TARGET_WINDOWS ||
           version_is_between(cuda, oldest_cuda_for_glibc(givens->glibc), NULL);
}

bool cuda_serves_gpus(const Givens *givens, const char *cuda)
{
    const CudaRelease *release = cuda_release(cuda);
    int sms[] = {givens->oldest_sm, givens->newest_sm};
    for (size_t i = 0; i < COUNT_OF(sms); i++) {
        GpuCode code = cuda_code_for(release, sms[i]);
        if (code == CODE_NONE || code == CODE_PTX)
            return false;
    }
    return true;
}
