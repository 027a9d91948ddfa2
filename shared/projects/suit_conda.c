/* conda's builds are not those of the data. Their names and their CUDA tell whether they can run.
 */
#include "shared/projects/suit.h"

#include "shared/base/version.h"
#include "shared/compat/toolkit.h"

static const ResolvedPackage *framework_in(const Resolution *resolution,
                                           const GpuPackage *descriptor)
{
    return resolved_by_conda(resolution, str_or(descriptor->conda_name, descriptor->name));
}

/* As pytorch, torchvision and jaxlib, whose builds are named cpu_mkl or cuda129_mkl. */
static bool has_builds_for_gpus(const Resolution *resolution, const ResolvedPackage *package)
{
    if (!package->is_of_conda ||
        (!str_contains(package->build, "cpu") && !str_contains(package->build, "cu")))
        return false;
    FOR_ROWS (GpuPackage, descriptor, gpu_packages)
        if (framework_in(resolution, descriptor) &&
            (package == framework_in(resolution, descriptor) ||
             package_belongs_to(package->name, descriptor)))
            return true;
    return false;
}

static const char *cuda_in(const Resolution *resolution)
{
    StrList names = STRLIST("pytorch-cuda", "cudatoolkit", "cuda-version");
    FOR_EACH (const char *, name, names) {
        const ResolvedPackage *package = resolved_by_conda(resolution, *name);
        if (package && version_length(package->version) >= 2)
            return version_major_minor(package->version);
    }
    return NULL;
}

static bool runs_here(const Constraints *constraints, const char *cuda)
{
    return driver_runs(constraints, cuda) && cuda_serves_gpus(constraints, cuda);
}

static void cudas_that_run(const Constraints *constraints, const char **first, const char **last)
{
    *first = *last = NULL;
    FOR_ROWS (CudaRelease, release, cuda_releases)
        if (runs_here(constraints, release->cuda)) {
            *first = str_or(*first, release->cuda);
            *last = release->cuda;
        }
}

CondaDemand suit_conda_demand(const Resolution *wanted, const Constraints *constraints)
{
    const char *cuda = cuda_in(wanted);
    bool falls_short = cuda && !runs_here(constraints, cuda);
    CondaDemand demand = {0};
    FOR_EACH (const ResolvedPackage, package, wanted->packages) {
        if (!has_builds_for_gpus(wanted, package))
            continue;
        falls_short |= str_contains(package->build, "cpu");
        /* pixi puts this in place of the project's own line, so it must keep that one's versions.
         */
        strlist_add(&demand.specs,
                    str_format("%s %s *cu*", package->name, str_or(package->wanted, "*")));
    }
    const char *first = NULL;
    const char *last = NULL;
    cudas_that_run(constraints, &first, &last);
    if (!falls_short || demand.specs.count == 0)
        return (CondaDemand){0};
    if (last)
        strlist_add(&demand.specs, str_format("cuda-version >=%s,<=%s", first, last));
    demand.cuda = str_or(constraints->driver_cuda, last);
    return demand;
}

void suit_conda_frameworks(const Resolution *resolution, Suit *suit)
{
    const char *cuda = cuda_in(resolution);
    FOR_ROWS (GpuPackage, descriptor, gpu_packages) {
        const ResolvedPackage *package = framework_in(resolution, descriptor);
        if (!package)
            continue;
        *LIST_ADD(suit->plan.frameworks) = (Choice){.descriptor = descriptor, .cuda = cuda};
        strlist_add(&suit->notes, str_format(TR("%s %s comes from conda, in the build %s."),
                                             descriptor->title, package->version, package->build));
    }
}

Error suit_conda_refusal(const char *file, const Resolution *wanted, const Constraints *constraints,
                         Error cause)
{
    const char *first = NULL;
    const char *last = NULL;
    cudas_that_run(constraints, &first, &last);
    StrList said = {0};
    FOR_ROWS (GpuPackage, descriptor, gpu_packages) {
        const ResolvedPackage *package = framework_in(wanted, descriptor);
        if (!package)
            continue;
        strlist_add(&said, str_format(TR("%s gives %s %s in the build %s, and allows none for CUDA "
                                         "%s to %s, which this driver and GPU run."),
                                      file, descriptor->title, package->version, package->build,
                                      str_or(first, "?"), str_or(last, "?")));
        Wishes wishes = wishes_for(descriptor, version_major_minor(package->version));
        VersionPlan plan;
        Error clash = plan_solve(&wishes, constraints, &plan);
        if (clash)
            strlist_add(&said, clash);
    }
    return error_check_failed(str_format("%s\n%s", str_join(said, " "), str_or(cause, "")));
}
