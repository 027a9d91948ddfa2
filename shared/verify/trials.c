#include "shared/verify/verify.h"

#include "shared/base/size.h"
#include "shared/base/unicode.h"
#include "shared/base/version.h"
#include "shared/checks/software/described.h"
#include "shared/compile/choices.h"
#include "shared/data/milestones.h"
#include "shared/loader/own_side.h"
#include "shared/os/console.h"
#include "shared/os/files.h"
#include "shared/settings/settings.h"
#include "shared/verify/own_side.h"

enum { MOST_GPUS = 64, KEPT_OUTPUT = 16384 };

static void read_line(const char *key, const char *value, Trial *trial)
{
    long long number = size_min(version_part(value, 0), SCHEMA_NUMBER_LIMIT);
    if (str_eq(key, "stage"))
        trial->stage = value;
    else if (str_eq(key, "device"))
        trial->device = value;
    else if (str_eq(key, "pinned_error"))
        trial->pinned_error = value;
    else if (str_eq(key, "preloaded_by"))
        trial->preloaded_by = value;
    else if (str_eq(key, "results"))
        trial->results = number;
    else if (str_eq(key, "wrong"))
        trial->wrong_results = number;
    else if (str_eq(key, "count"))
        trial->device_count = number;
    else if (str_eq(key, "code"))
        trial->code = number;
}

static Trial trial_of_task(const Task *task, int timeout_seconds)
{
    const OsProcessState *state = &task->state;
    Bytes errors = state->errors;
    Trial trial = {
        .code = state->code,
        .milliseconds = os_monotonic_ms() - task->deadline + timeout_seconds * 1000LL,
        .output = unicode_decode(
            bytes_slice(errors, errors.size > KEPT_OUTPUT ? errors.size - KEPT_OUTPUT : 0,
                        errors.size),
            ENCODING_PLAIN)};
    StrList lines = str_lines(unicode_decode(state->output, ENCODING_PLAIN));
    FOR_EACH (const char *, line, lines)
        if (str_starts(*line, "wslcuda:"))
            read_line(str_until(str_after(*line, "wslcuda:"), " "),
                      str_or(str_behind(*line, " "), ""), &trial);
    /* Work that is done counts, even if the process then hangs or crashes on its way out. */
    if (str_eq(trial.stage, "done") && trial.results > 0) {
        trial.outcome = RUN_WORKED;
    } else if (!task->process) {
        trial.outcome = RUN_NOT_STARTED;
        trial.output = task->start.text;
    } else if (task->timed_out) {
        trial.outcome = RUN_HUNG;
        trial.code = timeout_seconds;
    } else {
        trial.outcome = state->crashed ? RUN_CRASHED : RUN_REFUSED;
    }
    return trial;
}

typedef struct {
    const DistroFacts *distro;
    int timeout_seconds;
    const char *folder; /* Empty, so that no file of the user's is imported by mistake. */
} Bench;

static Task run(const Bench *bench, StrList argv)
{
    OsCommand command = side_trial_command(bench->distro, argv);
    command.folder = bench->folder;
    /* Another job may be using the GPU's memory, and one framework may import another. */
    FOR_ROWS (GpuPackage, descriptor, gpu_packages)
        strlist_extend(&command.environment, strlist_of(descriptor->trial_variables));
    Task task = task_start(&command, bench->timeout_seconds * 1000LL);
    task_finish(&task);
    return task;
}

static Trial attempt(const Bench *bench, const char *what, StrList argv)
{
    if (os_is_terminal(OS_STDERR))
        print_error(TR("Trying %s, for at most %d s..."), what, bench->timeout_seconds);
    Task task = run(bench, argv);
    return trial_of_task(&task, bench->timeout_seconds);
}

static void try_kernels(const Bench *bench, Trials *trials)
{
    long long count = 1;
    for (int ordinal = 0; ordinal < count && ordinal < MOST_GPUS; ordinal++) {
        StrList argv = os_self_command();
        strlist_extend(&argv, STRLIST("run-kernel", str_format("%d", ordinal)));
        Trial trial = attempt(bench, str_format(TR("a kernel on GPU %d"), ordinal), argv);
        *LIST_ADD(trials->kernels) = trial;
        count = trials->kernels.items[0].device_count;
    }
}

/* Returns the path, or NULL with the trial saying why not. */
static const char *place(const Bench *bench, const char *name, const char *text, Trial *trial)
{
    const char *path = bench->folder ? path_join(bench->folder, name) : NULL;
    OsResult result = path ? os_write_file(path, bytes_of(text), OS_WRITE_QUICK)
                           : (OsResult){OS_FAILED, TR("no temporary folder can be made")};
    *trial = (Trial){.outcome = RUN_NOT_STARTED, .output = result.text};
    return result.code ? NULL : path;
}

/* Machine code where the toolkit can make it, and else PTX for the driver to compile. */
static StrList target_options(const DistroFacts *distro, const Toolkit *toolkit)
{
    Targets targets = targets_for(toolkit->version, measured_capabilities(NULL, distro));
    StrList options = {0};
    FOR_EACH (const Target, target, targets)
        strlist_add(&options, str_format("-gencode=arch=compute_%d,code=[sm_%d,compute_%d]",
                                         target->sm, target->sm, target->sm));
    return options;
}

static Trial compile(const Bench *bench, const Toolkit *toolkit)
{
    NvccCall nvcc = side_nvcc_call(bench->distro, toolkit);
    Trial trial = {0};
    if (nvcc.words.count == 0 || !place(bench, "squares.cu", embedded_squares_cu, &trial))
        return trial;
    StrList argv = nvcc.words;
    strlist_extend(&argv, STRLIST(path_join(bench->folder, "squares.cu"), "-o",
                                  path_join(bench->folder, nvcc.program)));
    strlist_extend(&argv, target_options(bench->distro, toolkit));
    trial = attempt(bench, "nvcc", argv);
    trial.stage = "compile";
    if (trial.outcome == RUN_REFUSED && trial.code == 0)
        trial.outcome = RUN_WORKED;
    return trial;
}

static Trial try_nvcc(const Bench *bench, const Toolkit *toolkit)
{
    Trial trial = compile(bench, toolkit);
    if (trial.outcome != RUN_WORKED)
        return trial;
    const char *program = path_join(bench->folder, side_nvcc_call(bench->distro, toolkit).program);
    long long compiling = trial.milliseconds;
    trial = attempt(bench, TR("the compiled program"), STRLIST(program));
    trial.stage = str_or(trial.stage, "run");
    trial.milliseconds += compiling;
    return trial;
}

static bool python_can_try(const PythonFacts *python)
{
    return !str_empty(python->python) &&
           version_is_between(python->environment.python_version, OLDEST_PYTHON_OF_TRIALS, NULL);
}

static Trial try_framework(const Bench *bench, const GpuPackage *descriptor)
{
    const PythonFacts *python = &bench->distro->python;
    Trial trial = {0};
    if (python_framework(python, descriptor)->installed != SEEN_YES || !descriptor->trial_note ||
        !python_can_try(python))
        return trial;
    const char *script = place(bench, "train.py", embedded_train_py, &trial);
    return script ? attempt(bench, descriptor->title,
                            STRLIST(python->python, script, descriptor->name))
                  : trial;
}

static bool searches_only_the_system(const DescribedPackage *package)
{
    return str_eq(known_finds_cuda(described_known(package), package->record.version), "system");
}

static Trial try_package_in_way(const Bench *bench, const DescribedPackage *package,
                                const char *script, const char *way)
{
    const KnownPackage *known = described_known(package);
    StrList argv = STRLIST(bench->distro->python.python, script, known->name, known->module, way);
    /* conda builds for other CUDAs than the wheels, of which the rows tell. */
    bool rows_tell = searches_only_the_system(package) && !package->record.from_conda;
    FOR_ROWS (LibraryByName, row, known->opens)
        if (rows_tell && version_is_between(package->record.version, row->first, row->last) &&
            !row->is_optional && !row->unconfirmed.library && !str_contains(row->library, "{"))
            strlist_add(&argv, library_name_here(row->library));
    return attempt(bench, described_text(package), argv);
}

static Trial try_package(Bench bench, const DescribedPackage *package)
{
    enum { PATIENCE_WITH_NVCC = 3 };
    Trial trial;
    const char *script = place(&bench, "try_package.py", embedded_try_package_py, &trial);
    if (!script || !place(&bench, "train.py", embedded_train_py, &trial))
        return trial;
    if (described_tool(package, "nvcc"))
        bench.timeout_seconds *= PATIENCE_WITH_NVCC;
    trial = try_package_in_way(&bench, package, script, "plain");
    if (trial.outcome == RUN_WORKED || trial.outcome == RUN_HUNG ||
        !searches_only_the_system(package) || package->for_cuda == SEEN_NO)
        return trial;
    Trial second = try_package_in_way(&bench, package, script, "preloaded");
    return second.outcome == RUN_WORKED ? second : trial;
}

static void try_packages(const Bench *bench, Trials *trials)
{
    bool torch_works = framework_trial(trials, descriptor_named("torch"))->outcome == RUN_WORKED;
    FOR_EACH (const DescribedPackage, package, bench->distro->python.records.described) {
        if (!described_has_trial(bench->distro, package) ||
            (described_needs_torch(package) && !torch_works))
            continue;
        Trial trial = try_package(*bench, package);
        *LIST_ADD(trials->packages) = (PackageTrial){package->descriptor, trial};
    }
}

static Trials trials_run(const DistroFacts *distro, int timeout_seconds)
{
    Bench bench = {distro, timeout_seconds, side_make_trial_folder()};
    Trials trials = {0};
    try_kernels(&bench, &trials);
    const Toolkit *toolkit = toolkit_in_use(&distro->toolkits);
    /* Without a driver that starts, the rest could only repeat that. */
    if (!str_eq(trials.kernels.items[0].stage, "start")) {
        if (toolkit && !toolkit->is_dependency)
            trials.nvcc = try_nvcc(&bench, toolkit);
        FOR_ROWS (GpuPackage, descriptor, gpu_packages)
            *LIST_ADD(trials.frameworks) = try_framework(&bench, descriptor);
        if (python_can_try(&distro->python))
            try_packages(&bench, &trials);
    }
    if (bench.folder)
        os_remove_tree(bench.folder);
    return trials;
}

Trial trial_of_compiling(const DistroFacts *distro, const Toolkit *toolkit)
{
    Bench bench = {distro, settings_load(side_home()).verify_timeout, side_make_trial_folder()};
    Trial trial = compile(&bench, toolkit);
    if (bench.folder)
        os_remove_tree(bench.folder);
    return trial;
}

Error verify_facts(const StatusScope *scope, Facts *facts)
{
    Error error = side_gather_facts(scope, facts);
    DistroFacts *distro = error ? NULL : &facts->distros.items[0].facts;
    if (error || (error = error_refused(distro->python.error)))
        return error;
    distro->trials = trials_run(distro, settings_load(side_home()).verify_timeout);
    return error_refused(facts_from_json(facts_to_json(facts), facts));
}
