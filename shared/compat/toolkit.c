#include "shared/compat/toolkit.h"

#include "shared/base/version.h"
#include "shared/compat/cuda_libraries.h"
#include "shared/data/compilers.h"

const CudaRelease *cuda_release(const char *version)
{
    FOR_ROWS (CudaRelease, release, cuda_releases)
        if (version_is_of(version, release->cuda))
            return release;
    return NULL;
}

const CudaRelease *newest_cuda_release(void)
{
    const CudaRelease *newest = cuda_releases;
    while (newest[1].source)
        newest++;
    return newest;
}

const char *newest_cuda_of(const char *major)
{
    const char *newest = major;
    FOR_ROWS (CudaRelease, release, cuda_releases)
        if (version_is_of(release->cuda, major))
            newest = release->cuda;
    return newest;
}

int sm_of(const char *capability)
{
    long long major = version_part(capability, 0);
    long long minor = version_part(capability, 1);
    return major < 100 && minor < 10 ? (int)(major * 10 + minor) : 0;
}

const char *capability_of(int sm)
{
    return str_format("%d.%d", sm / 10, sm % 10);
}

GpuCode cuda_code_for(const CudaRelease *release, int sm)
{
    if (!release || sm <= 0 || sm > newest_cuda_release()->highest_sm)
        return CODE_UNKNOWN;
    if (sm < release->lowest_sm)
        return CODE_NONE;
    return sm / 10 <= release->highest_sm / 10 ? CODE_MACHINE : CODE_PTX;
}

GpuCode targets_code_for(StrList targets, int sm)
{
    GpuCode best = targets.count > 0 && sm > 0 ? CODE_NONE : CODE_UNKNOWN;
    FOR_EACH (const char *, target, targets) {
        const char *ptx = str_after(*target, "compute_");
        long long number = version_part(ptx ? ptx : str_after(*target, "sm_"), 0);
        /* Code for a target such as sm_90a runs on that very GPU only. */
        if (number == 0 || number > sm || (str_ends(*target, "a") && number != sm))
            continue;
        if (number / 10 == sm / 10)
            return CODE_MACHINE;
        if (ptx)
            best = CODE_PTX;
    }
    return best;
}

const CudaRelease *first_cuda_for(int sm)
{
    FOR_ROWS (CudaRelease, release, cuda_releases)
        if (release->lowest_sm <= sm && sm <= release->highest_sm)
            return release;
    return NULL;
}

const CudaRelease *last_cuda_for(int sm)
{
    const CudaRelease *last = first_cuda_for(sm);
    while (last && last[1].cuda && last[1].lowest_sm <= sm)
        last++;
    return last;
}

const char *cuda_soname(const char *stem, const char *cuda)
{
    const char *start = str_format("lib%s.so.", stem);
    FOR_ROWS (CudaLibraryNames, names, cuda_library_names) {
        if (!version_is_between(cuda, names->first, names->last))
            continue;
        FOR_EACH (const char *const, name, names->libraries)
            if (str_starts(*name, start))
                return *name;
    }
    return NULL;
}

const char *windows_runtime_dll(const char *cuda)
{
    return dll_of_soname(str_or(cuda_soname("cudart", cuda), str_format("libcudart.so.%s", cuda)));
}

const CudaWheels *cuda_wheels_of(const char *cuda)
{
    FOR_ROWS (CudaWheels, wheels, cuda_wheels)
        if (version_is_of(cuda, wheels->major))
            return wheels;
    return NULL;
}

const char *nvcc_package_for(const char *cuda)
{
    const CudaWheels *wheels = cuda_wheels;
    while (wheels[1].source && version_compare(wheels[1].major, cuda) <= 0)
        wheels++;
    return wheels->nvcc_package;
}

const char *oldest_cuda_for_glibc(const char *glibc)
{
    const char *oldest = NULL;
    FOR_ROWS (GlibcLimit, limit, glibc_limits)
        if (version_is_between(glibc, limit->glibc, NULL))
            oldest = limit->oldest_cuda;
    return oldest;
}

const CudnnRange *cudnn_range(const char *version)
{
    FOR_ROWS (CudnnRange, range, cudnn_ranges)
        if (version_is_between(version, range->first, version_major_minor(range->last)))
            return range;
    return NULL;
}

const char *newest_cudnn_for(const char *cuda, int sm)
{
    const char *newest = NULL;
    FOR_ROWS (CudnnRange, range, cudnn_ranges)
        if (version_is_between(cuda, range->first_cuda, range->last_cuda) &&
            (sm == 0 || sm >= range->lowest_sm))
            newest = range->last;
    FOR_ROWS (CudnnLimit, limit, cudnn_limits)
        if (newest && limit->newest_cudnn && version_is_of(cuda, limit->cuda))
            return limit->newest_cudnn;
    return newest;
}

const char *first_cudnn_without(const char *cudnn, int sm)
{
    FOR_ROWS (CudnnRange, range, cudnn_ranges)
        if (sm > 0 && sm < range->lowest_sm && version_agrees(range->first, cudnn, 1) &&
            version_compare(range->first, cudnn) > 0)
            return range->first;
    return NULL;
}

const char *oldest_cudnn_for(const char *cuda)
{
    const char *oldest = NULL;
    FOR_ROWS (CudnnLimit, limit, cudnn_limits)
        if (limit->oldest_cudnn && version_is_between(cuda, limit->cuda, NULL))
            oldest = limit->oldest_cudnn;
    return oldest;
}

bool cudnn_needs_zlibwapi(const char *version)
{
    return version_length(version) > 1 &&
           version_compare(version, LIKELY_FIRST_CUDNN_WITH_ZLIBWAPI) >= 0 &&
           version_compare(version, LIKELY_FIRST_CUDNN_WITH_ZLIB_BUILT_IN) < 0;
}

StrList cudnn_parts(const char *version)
{
    FOR_ROWS (CudnnMajor, row, cudnn_majors)
        if (version_is_of(version, row->major))
            return strlist_of(row->parts);
    return (StrList){0};
}
