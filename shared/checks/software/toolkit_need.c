#include "shared/checks/software/toolkit_need.h"

#include "shared/base/version.h"
#include "shared/checks/software/described.h"
#include "shared/checks/software/scanned_packages.h"
#include "shared/compat/cuda_libraries.h"
#include "shared/compat/toolkit.h"
#include "shared/data/milestones.h"

typedef LIST(ToolkitNeed) Needs;

static const char *package_text(const ScannedPackage *package)
{
    return str_trim(str_format("%s %s", package->name, package->version));
}

static NeedLevel level_of(Libraries libraries, StrList wanted)
{
    FOR_EACH (const char *, name, wanted)
        if (!library_winner(library_find(libraries, *name)))
            return NEED_LACKING;
    return wanted.count > 0 ? NEED_MET : NEED_NONE;
}

/* A later CUDA with the same library names serves too, and has archives. */
static const char *installable(const char *cuda)
{
    const CudaRelease *release = version_length(cuda) > 1 ? cuda_release(cuda) : NULL;
    bool has_successor = release && release->runfile &&
                         version_compare(release->cuda, FIRST_CUDA_WITH_SHARED_NAMES) >= 0;
    return has_successor ? CUDA_OF_OLDEST_WHEELS : cuda;
}

static ToolkitNeed need_of_framework(const PythonFacts *python, const GpuPackage *descriptor)
{
    const Framework *framework = python_framework(python, descriptor);
    if (framework->for_cuda != SEEN_YES || str_empty(framework->cuda))
        return (ToolkitNeed){0};
    ScannedPackage package = {.site = python->environment.root,
                              .code.libraries = framework->libraries};
    StrList wanted = libraries_wanted_of_toolkit(python, &package);
    return (ToolkitNeed){.level = level_of(framework->libraries, wanted),
                         .package = str_format("%s %s", descriptor->title, framework->version),
                         .check = str_format("python.%s", descriptor->name),
                         .cuda = installable(framework->cuda),
                         .cudnn = framework->cudnn};
}

/* Returns a package, or the current folder's project, that compiles with PyTorch's CUDA; or NULL.
 */
static const char *user_of_nvcc(const PythonFacts *python)
{
    FOR_EACH (const DescribedPackage, package, python->records.described)
        if (described_tool_needed(python, package, "nvcc"))
            return record_text(&package->record);
    return str_or(python->tools.cuda_extension, NULL);
}

static ToolkitNeed need_of_package(const PythonFacts *python, const ScannedPackage *package,
                                   const ToolkitNeed *of_torch)
{
    const LoadedCode *code = &package->code;
    ToolkitNeed need = {.package = package_text(package),
                        .check = "python.packages",
                        .cuda = installable(code->cuda)};
    /* One that rides on PyTorch needs a build for its CUDA, and no second CUDA. */
    if (code->for_cuda != SEEN_YES || (code->needs_torch && of_torch->cuda))
        return (ToolkitNeed){0};
    StrList wanted = libraries_wanted_of_toolkit(python, package);
    FOR_EACH (const char *, name, wanted)
        need.cuda = str_or(need.cuda, cuda_major_of_library(*name));
    need.level = str_empty(need.cuda) ? NEED_UNKNOWN : level_of(code->libraries, wanted);
    return need;
}

static Needs needs_of(const PythonFacts *python)
{
    Needs needs = {0};
    ToolkitNeed of_torch = {0};
    FOR_ROWS (GpuPackage, descriptor, gpu_packages) {
        ToolkitNeed need = need_of_framework(python, descriptor);
        *LIST_ADD(needs) = need;
        if (descriptor->compiles_extensions)
            of_torch = need;
    }
    FOR_EACH (const ScannedPackage, package, python->scanned)
        if (!descriptor_named(package->descriptor))
            *LIST_ADD(needs) = need_of_package(python, package, &of_torch);
    if (of_torch.cuda && user_of_nvcc(python))
        *LIST_ADD(needs) = (ToolkitNeed){.level = NEED_COMPILER,
                                         .package = user_of_nvcc(python),
                                         .check = "python.compilers",
                                         .cuda = of_torch.cuda};
    return needs;
}

static bool suits_machine(const char *cuda, const Constraints *constraints)
{
    VersionPlan plan;
    return !plan_solve(&(Wishes){.cuda = {.is_wanted = true, .version = cuda}}, constraints, &plan);
}

static ToolkitNeed need_of_environment(const PythonFacts *python, const Constraints *constraints)
{
    Needs needs = needs_of(python);
    ToolkitNeed chosen = {0};
    FOR_EACH (const ToolkitNeed, need, needs)
        if (need->level > chosen.level && suits_machine(need->cuda, constraints))
            chosen = *need;
    /* Any release of a major serves, so one that suits another package too is best. */
    FOR_EACH (const ToolkitNeed, need, needs)
        if (version_length(chosen.cuda) == 1 && need->level != NEED_UNKNOWN &&
            version_is_of(need->cuda, chosen.cuda) && suits_machine(need->cuda, constraints))
            chosen.cuda = need->cuda;
    chosen.root = python->environment.root;
    return chosen;
}

ToolkitNeed toolkit_need(const DistroFacts *distro, const Constraints *constraints)
{
    ToolkitNeed chosen = need_of_environment(&distro->python, constraints);
    if (chosen.level != NEED_UNKNOWN)
        return chosen;
    FOR_EACH (const OtherEnvironment, other, distro->environments.probed) {
        ToolkitNeed need = need_of_environment(&other->python, constraints);
        need.check = "python.environments";
        if (other->is_of_folder && need.level != NEED_UNKNOWN)
            return need;
        if (need.level > NEED_NONE && need.level > chosen.level)
            chosen = need;
    }
    return chosen;
}

const char *wishes_match_environment(Wishes *wishes, const DistroFacts *distro,
                                     const Constraints *constraints)
{
    ToolkitNeed need = toolkit_need(distro, constraints);
    if (wishes->cuda.version || need.level == NEED_UNKNOWN)
        return NULL;
    wishes->cuda.version = need.cuda;
    if (wishes->cudnn.is_wanted && !wishes->cudnn.version && !str_empty(need.cudnn))
        wishes->cudnn.version = need.cudnn;
    return str_format(TR("CUDA %s goes with %s in %s."), need.cuda, need.package, need.root);
}

StrList gpu_package_names(const PythonFacts *python)
{
    StrList names = {0};
    FOR_ROWS (GpuPackage, descriptor, gpu_packages) {
        const Framework *framework = python_framework(python, descriptor);
        if (framework->installed == SEEN_YES)
            strlist_add(&names,
                        str_trim(str_format("%s %s", descriptor->title, framework->version)));
    }
    FOR_EACH (const ScannedPackage, package, python->scanned)
        if (!descriptor_named(package->descriptor))
            strlist_add(&names, package_text(package));
    return names;
}
