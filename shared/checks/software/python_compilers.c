/* The compilers that installed packages start as they run. */
#include "shared/checks/checks.h"

#include "shared/base/version.h"
#include "shared/checks/software/described.h"
#include "shared/compat/driver.h"
#include "shared/compat/toolkit.h"

typedef struct {
    const char *name;
    const DescribedPackage *package; /* NULL for the project in the current folder. */
    const RunTimeTool *tool;
} Need;

typedef LIST(Need) Needs;

static Needs needs_of(const Subject *subject, const char *tool)
{
    static const RunTimeTool of_extension;
    Needs needs = {0};
    int sm = subject_constraints(subject).newest_sm;
    FOR_EACH (const DescribedPackage, package, subject->distro->python.records.described) {
        const RunTimeTool *row = described_tool_needed(&subject->distro->python, package, tool);
        if (row && described_is_for_gpu(subject->distro, package) &&
            !described_refusal(package, sm))
            *LIST_ADD(needs) = (Need){record_text(&package->record), package, row};
    }
    const char *setup = subject->distro->python.tools.cuda_extension;
    if (!str_empty(setup) && torch_of(subject->distro)->for_cuda == SEEN_YES &&
        (str_eq(tool, "nvcc") || str_eq(tool, "c_compiler")))
        *LIST_ADD(needs) = (Need){.name = setup, .tool = &of_extension};
    return needs;
}

/* People often know a package only by what brought it. */
static const char *text_with_user(const DescribedPackage *package)
{
    FOR_EACH (const char *, user, package->required_by)
        if (!descriptor_of_package(*user))
            return str_format(TR("%s (which %s uses)"), record_text(&package->record), *user);
    return described_text(package);
}

static const char *names_of(Needs needs)
{
    StrList names = {0};
    FOR_EACH (const Need, need, needs)
        strlist_add(&names, need->package ? text_with_user(need->package) : need->name);
    return str_join(names, ", ");
}

static void rate_all(Finding *finding, Needs needs, Status status)
{
    FOR_EACH (const Need, need, needs)
        if (need->package)
            rate(finding, need->name, status);
}

/* A package that came along with another may never be used, so only one that the user asked for
 * fails the check. Returns whether to advise. */
static bool flag_needs(Finding *finding, Needs needs, const char *summary)
{
    Status status = STATUS_WARN;
    FOR_EACH (const Need, need, needs) {
        const DescribedPackage *package = need->package;
        if (!package)
            continue;
        bool is_stopped = need->tool->is_needed_to_start && !described_came_with_framework(package);
        rate(finding, need->name, is_stopped ? STATUS_FAIL : STATUS_WARN);
        if (is_stopped && !need->tool->unconfirmed.is_needed_to_start &&
            package->required_by.count == 0 && !package->record.from_conda &&
            !described_is_host(package))
            status = STATUS_FAIL;
    }
    return flag(finding, status, summary);
}

static Action apt_install(const char *package)
{
    return (Action){.kind = ACTION_APT_INSTALL, .apt_package = package};
}

static const char *c_compiler_problem(const RunTimeTools *tools, const char *names)
{
    if (tools->c_compiler != SEEN_NO)
        return str_format(TR("Python.h is not in %s, and is needed for %s."), tools->headers_folder,
                          names);
    if (!str_empty(tools->cc))
        return str_format(
            TR("CC names the C compiler %s, which is not found. One is needed for %s."), tools->cc,
            names);
    return str_format(tools->python_headers == SEEN_NO
                          ? TR("There is no C compiler and no Python.h. Both are needed for %s.")
                          : TR("There is no C compiler. One is needed for %s."),
                      names);
}

static void judge_c_compiler(const Subject *subject, Finding *finding, Needs needs)
{
    const RunTimeTools *tools = &subject->distro->python.tools;
    if (tools->c_compiler != SEEN_NO && tools->python_headers != SEEN_NO) {
        if (tools->c_compiler == SEEN_UNKNOWN || tools->python_headers == SEEN_UNKNOWN) {
            skip(finding, TR("Whether there is a C compiler with Python.h for %s is not known."),
                 names_of(needs));
            rate_all(finding, needs, STATUS_SKIP);
        }
        return;
    }
    bool advises = flag_needs(finding, needs, c_compiler_problem(tools, names_of(needs)));
    bool lacks_headers = tools->python_headers == SEEN_NO;
    bool has_own_python = !str_starts(tools->headers_folder, "/usr/include/");
    StrList packages = {0};
    if (tools->c_compiler == SEEN_NO)
        strlist_add(&packages, "build-essential");
    if (lacks_headers && !has_own_python)
        strlist_add(&packages,
                    str_format("python%s-dev", subject->distro->python.environment.python_version));
    if (advises && lacks_headers && has_own_python)
        advise(finding, "%s", TR("Install that Python again, with its headers."));
    if (advises && packages.count > 0)
        advise(finding, TR("Install %s."), str_join(packages, ", "));
    if (packages.count > 0)
        mend_by(finding, advises, apt_install(str_join(packages, " ")));
    if (tools->c_compiler == SEEN_NO && !str_empty(tools->cc))
        mend_by(finding, advises, action_set_for_python(subject, "CC", "gcc"));
}

static void judge_ninja(const Subject *subject, Finding *finding, Needs needs)
{
    if (subject->distro->python.tools.ninja != SEEN_NO)
        return;
    bool advises =
        flag_needs(finding, needs,
                   str_format(TR("ninja is not on PATH, and is needed for %s."), names_of(needs)));
    if (advises)
        advise(finding, "%s", TR("Install it."));
    Recipe recipe = recipe_of_requirements(STRLIST("ninja"));
    recipe.pip_installs.items[0].reinstalls = true;
    if (environment_is_apart(&subject->distro->python.environment))
        mend_by_packages(subject, finding, advises, recipe);
    else
        mend_by(finding, advises, apt_install("ninja-build"));
}

/* With `cuda` NULL any release will do. One that is in use stays so outside the environment. */
static void mend_by_toolkit(const Subject *subject, Finding *finding, bool advises,
                            const char *cuda, const Toolkit *at_hand)
{
    const Environment *environment = &subject->distro->python.environment;
    const Toolkit *used = toolkit_in_use(&subject->distro->toolkits);
    bool has_other = used && used->has_nvcc && !used->is_dependency && used != at_hand;
    if (at_hand) {
        if (advises)
            advise(finding, TR("Set CUDA_HOME to %s."), at_hand->root);
        mend_by(finding, advises,
                has_other ? action_set_for_python(subject, "CUDA_HOME", at_hand->root)
                          : action_set_for_user("CUDA_HOME", at_hand->root));
        return;
    }
    if (advises)
        advise(finding, TR("Install the toolkit of %s."),
               cuda ? str_format("CUDA %s", cuda) : "CUDA");
    mend_by(
        finding, advises,
        action_install(cuda ? str_format("cuda=%s", cuda) : "cuda",
                       has_other && environment_is_apart(environment) ? environment->root : NULL));
}

/* Whether that toolkit's nvcc can build for PyTorch's CUDA. */
static bool suits(const Subject *subject, const Need *need, const Toolkit *toolkit)
{
    const char *cuda = torch_of(subject->distro)->cuda;
    const RunTimeTool *tool = need->tool;
    if (str_empty(cuda) || str_empty(toolkit->version) ||
        (tool->takes_any_with &&
         strlist_has(subject->distro->python.records.variables, tool->takes_any_with)))
        return true;
    bool needs_minor = tool->same_minor_from && version_compare(cuda, tool->same_minor_from) >= 0;
    return version_agrees(toolkit->version, cuda, needs_minor ? 2 : 1);
}

static Needs unsuited_by(const Subject *subject, Needs needs, const Toolkit *toolkit)
{
    Needs unsuited = {0};
    FOR_EACH (const Need, need, needs)
        if (!suits(subject, need, toolkit))
            *LIST_ADD(unsuited) = *need;
    return unsuited;
}

/* The wheels are left out: they have no lib64 and no libcudart.so to link with. */
static const Toolkit *suitable_toolkit(const Subject *subject, Needs needs)
{
    FOR_EACH (const Toolkit, toolkit, subject->distro->toolkits.found)
        if (toolkit->has_nvcc && !toolkit->is_dependency && !str_empty(toolkit->version) &&
            unsuited_by(subject, needs, toolkit).count == 0)
            return toolkit;
    return NULL;
}

/* pip takes the newest nvcc beside the runtime that PyTorch pins, and the headers refuse that. */
static void judge_nvcc_wheel(const Subject *subject, Finding *finding, Needs needs,
                             const Toolkit *toolkit)
{
    Packages packages = subject->distro->python.packages;
    const Package *nvcc = package_find_wheel(packages, "nvidia-cuda-nvcc", toolkit->version);
    const Package *runtime = package_find_wheel(packages, "nvidia-cuda-runtime", toolkit->version);
    if (!nvcc || !runtime || version_agrees(nvcc->version, runtime->version, 2))
        return;
    bool advises =
        warn(finding, TR("%s does not match the headers of %s, so it cannot compile for %s."),
             record_text(nvcc), record_text(runtime), names_of(needs));
    rate_all(finding, needs, STATUS_WARN);
    StrList names = STRLIST(nvcc->name, "nvidia-nvvm", "nvidia-cuda-crt");
    StrList requirements = {0};
    FOR_EACH (const char *, name, names)
        if (package_find(packages, *name))
            strlist_add(&requirements,
                        str_format("%s==%s.*", *name, version_major_minor(runtime->version)));
    if (advises)
        advise(finding, "%s", TR("Install the version that it takes."));
    mend_by_packages(subject, finding, advises, recipe_of_requirements(requirements));
}

/* They follow the first of these that is set, and try nothing else if it leads nowhere. */
static const ToolkitPointer *pointer_to_nvcc(const ToolkitFacts *toolkits)
{
    static const char *const variables[] = {"CUDA_HOME", "CUDA_PATH", "PATH"};
    const ToolkitPointer *pointer = NULL;
    for (size_t i = 0; i < COUNT_OF(variables) && !pointer; i++)
        pointer = toolkit_pointer(toolkits, variables[i]);
    return pointer;
}

static void judge_nvcc(const Subject *subject, Finding *finding, Needs needs)
{
    const ToolkitFacts *toolkits = &subject->distro->toolkits;
    const ToolkitPointer *pointer = pointer_to_nvcc(toolkits);
    const Toolkit *toolkit =
        pointer ? toolkit_at(toolkits, pointer->root) : toolkit_by_default(toolkits);
    bool is_on_path = pointer && str_eq(pointer->variable, "PATH");
    const char *cuda = torch_of(subject->distro)->cuda;
    const char *problem = NULL;
    if (is_on_path && (!toolkit || str_empty(toolkit->version))) {
        skip(finding, TR("Which CUDA %s belongs to is not known."), pointer->value);
        rate_all(finding, needs, STATUS_SKIP);
        return;
    }
    if (pointer && (!toolkit || !toolkit->has_nvcc)) {
        problem = str_format(TR("%s is %s, which has no nvcc. One is needed for %s."),
                             pointer->variable, pointer->value, names_of(needs));
    } else if (!toolkit || !toolkit->has_nvcc) {
        problem = str_format(TR("There is no nvcc on PATH or in CUDA_HOME. One is needed for %s."),
                             names_of(needs));
    } else if (unsuited_by(subject, needs, toolkit).count > 0) {
        needs = unsuited_by(subject, needs, toolkit);
        problem =
            str_format(TR("nvcc is that of %s, but one of PyTorch's CUDA %s is needed for %s."),
                       toolkit_text(toolkit), cuda, names_of(needs));
    } else if (toolkit->layout == LAYOUT_WHEELS) {
        judge_nvcc_wheel(subject, finding, needs, toolkit);
    }
    if (problem)
        mend_by_toolkit(subject, finding, flag_needs(finding, needs, problem), str_or(cuda, NULL),
                        suitable_toolkit(subject, needs));
}

static void judge_missing_nvvm(const Subject *subject, Finding *finding, Needs needs,
                               const Package *record)
{
    bool advises = flag_needs(
        finding, needs,
        str_format(TR("CUDA's compiler library NVVM is not found, and is needed for %s."),
                   names_of(needs)));
    if (record->from_conda)
        mend_by_toolkit(subject, finding, advises, NULL, NULL);
    else
        mend_by_build(subject, finding, advises, record);
}

static void mend_nvvm(const Subject *subject, Finding *finding, bool advises, const Need *need,
                      const char *cuda)
{
    const Package *package = &subject->distro->python.tools.nvvm.package;
    if (str_empty(package->name)) {
        const Toolkit *at_hand = NULL;
        FOR_EACH (const Toolkit, toolkit, subject->distro->toolkits.found)
            if (toolkit->has_nvcc && !toolkit->is_dependency && !str_empty(toolkit->version) &&
                version_compare(toolkit->version, cuda) <= 0)
                at_hand = toolkit;
        mend_by_toolkit(subject, finding, advises, cuda, at_hand);
    } else if (version_agrees(package->version, cuda, 1)) {
        if (advises)
            advise(finding, TR("Install %s for CUDA %s."), package->name, cuda);
        mend_by_packages(
            subject, finding, advises,
            package->from_conda
                ? (Recipe){.conda_packages = STRLIST(str_format("%s=%s", package->name, cuda))}
                : recipe_of_requirements(STRLIST(str_format("%s==%s.*", package->name, cuda))));
    } else {
        mend_by_build(subject, finding, advises, &need->package->record);
    }
}

/* NVVM makes PTX of its own release, which a driver or a linker of an earlier one rejects. */
static void judge_nvvm(const Subject *subject, Finding *finding, Needs needs)
{
    const Nvvm *nvvm = &subject->distro->python.tools.nvvm;
    const Need *need = &needs.items[0];
    const char *driver = subject_constraints(subject).driver_cuda;
    if (!need->package)
        return;
    if (nvvm->present == SEEN_NO) {
        judge_missing_nvvm(subject, finding, needs, &need->package->record);
        return;
    }
    if (str_empty(nvvm->cuda) || str_empty(driver)) {
        skip(finding, TR("The PTX of %s was not compared with the driver."), need->name);
        rate_all(finding, needs, STATUS_SKIP);
        return;
    }
    bool has_linker = need->tool->first_nvjitlink && !described_is_host(need->package) &&
                      version_agrees(nvvm->linker_cuda, driver, 1) &&
                      version_compare(nvvm->linker_cuda, need->tool->first_nvjitlink) >= 0;
    const char *newest = has_linker ? nvvm->linker_cuda : driver;
    if (version_compare(nvvm->cuda, newest) <= 0)
        return;
    const char *source = str_empty(nvvm->toolkit) ? record_text(&nvvm->package) : nvvm->toolkit;
    bool advises = flag_needs(
        finding, needs,
        str_format(has_linker ? TR("%s makes PTX of CUDA %s with %s, but its nvJitLink takes PTX "
                                   "only up to CUDA %s.")
                              : TR("%s makes PTX of CUDA %s with %s, but the driver takes PTX only "
                                   "up to CUDA %s."),
                   need->name, nvvm->cuda, source, newest));
    if (advises && !has_linker)
        advise_newer_driver_or_else(subject, finding,
                                    str_or(driver_branch_for(nvvm->cuda), TR("the current one")));
    mend_nvvm(subject, finding, advises, need, newest);
}

void check_python_compilers(const Subject *subject, Finding *finding)
{
    static const struct {
        const char *tool;
        void (*judge)(const Subject *, Finding *, Needs);
        Fault fault;
    } judges[] = {{"c_compiler", judge_c_compiler, FAULT_C_COMPILER},
                  {"nvcc", judge_nvcc, FAULT_NVCC},
                  {"ninja", judge_ninja, FAULT_NINJA},
                  {"nvvm", judge_nvvm, FAULT_NVCC}};
    const PythonFacts *python = &subject->distro->python;
    if (!python->is_scanned || !subject->distro->shell.known)
        return;
    finding->summary = "";
    StrList users = {0};
    for (size_t i = 0; i < COUNT_OF(judges); i++) {
        Needs needs = needs_of(subject, judges[i].tool);
        rate_all(finding, needs, STATUS_OK);
        size_t before = finding->faults.count;
        if (needs.count > 0)
            judges[i].judge(subject, finding, needs);
        if (finding->faults.count > before)
            mark_fault(finding, judges[i].fault);
        FOR_EACH (const Need, need, needs)
            strlist_add_once(&users, need->name);
    }
    if (users.count == 0)
        skip(finding, TR("No package in %s needs a compiler as it runs."),
             python->environment.root);
    else if (str_empty(finding->summary))
        pass(finding, TR("The compilers are there for %s."), str_join(users, ", "));
}
