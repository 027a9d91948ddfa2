/* What `install` measures of a toolkit, and says of an environment. */
#include "shared/base/quote.h"
#include "shared/checks/checks.h"
#include "shared/commands/install.h"
#include "shared/compat/messages.h"
#include "shared/install/own_side.h"
#include "shared/os/console.h"
#include "shared/os/files.h"
#include "shared/os/variables.h"
#include "shared/probe/toolkit_files.h"
#include "shared/python/environment.h"
#include "shared/report/report.h"
#include "shared/tools/tools.h"
#include "shared/verify/verify.h"
#include "wsl/compile/machine.h"

void tell_how_to_activate(const char *root)
{
    const char *conda = str_or(find_conda_program(), "conda");
    if (environment_at(root).kind != ENV_CONDA)
        print(TR("To use it: source %s/bin/activate\n"), quote_posix(root));
    else if (is_own_tool(conda))
        print(TR("To use it: eval \"$(%s shell hook --shell bash)\" && micromamba activate %s\n"),
              quote_posix(conda), quote_posix(root));
    else
        print(TR("To use it: %s\n"), quote_all(conda_activation(root), quote_posix));
}

static bool has_library(const char *toolkit, const char *start)
{
    StrList folders = toolkit_library_folders(toolkit);
    FOR_EACH (const char *, folder, folders) {
        const char *name = strlist_find_start(folder_names(*folder), start);
        if (name && file_exists(path_join(*folder, name)))
            return true;
    }
    return false;
}

static Error compiling_failure(const Trial *trial, const char *root)
{
    if (trial->outcome == RUN_HUNG)
        return str_format(TR("The nvcc in %s did not finish a small program in %lld s."), root,
                          trial->code);
    const KnownError *known = known_error_in(trial->output);
    StrList lines = str_split(trial->output, "\n");
    const char *said = last_error_line(trial->output);
    for (size_t i = lines.count; i-- > 0;)
        if (str_contains(lines.items[i], "error") || str_contains(lines.items[i], "fatal"))
            said = lines.items[i];
    return str_trim(str_format(TR("The nvcc in %s cannot compile a small program: %s %s"), root,
                               str_or(said, TR("It gives no cause.")),
                               known ? TR(known->cause) : ""));
}

/* Gives the variables with which nvcc takes another compiler, if the finding knows of one that is
 * installed. */
static bool take_other_compiler(const Finding *finding, StrList *variables)
{
    FOR_EACH (const Action, repair, finding->repairs) {
        if (repair->kind == ACTION_APT_INSTALL)
            return false;
        if (repair->kind == ACTION_SET_FOR_USER) {
            *variables = variables_with(*variables, repair->variable.name, repair->variable.value);
            return true;
        }
    }
    return false;
}

/* What is wrong with the host compiler is not the toolkit's fault, and is the user's to choose. */
static Error compile_a_program(const InstallRequest *request)
{
    Facts *facts = mem_alloc(sizeof *facts);
    StatusScope scope = {
        .local = true, .environment = request->environment, .in_new_terminal = true};
    Error error = side_gather_facts(&scope, facts);
    if (error)
        return error;
    DistroFacts *distro = &facts->distros.items[0].facts;
    const Finding *of_compiler = NULL;
    Findings findings = checks_run(facts);
    FOR_EACH (const Finding, finding, findings)
        if (str_eq(finding->id, "toolkit.compiler") && is_problem(finding->status) &&
            distro->toolkits.compiler.clashes.count == 0)
            of_compiler = finding;
    if (!of_compiler || take_other_compiler(of_compiler, &distro->shell.variables)) {
        Toolkit toolkit = {.root = request->toolkit, .version = toolkit_version(request->toolkit)};
        Trial trial = trial_of_compiling(distro, &toolkit);
        if (trial.outcome != RUN_WORKED)
            return compiling_failure(&trial, toolkit.root);
        print("%s\n", TR("nvcc has compiled a small program."));
    }
    if (of_compiler) {
        print("%s\n", TR("The toolkit is in place. To compile with it, one thing is left to do:"));
        report_print_finding(of_compiler, false);
    }
    return NULL;
}

/* Its nvcc must also compile. If there is no host compiler that it accepts, that is only said. */
Error side_measure_toolkit(void *context)
{
    const InstallRequest *request = context;
    const char *lacking = NULL;
    if (!file_is_executable(path_join(request->toolkit, "bin/nvcc")))
        lacking = "bin/nvcc";
    else if (request->wishes.cudnn.is_wanted && !has_library(request->toolkit, "libcudnn.so"))
        lacking = "libcudnn.so";
    else if (request->wishes.nccl.is_wanted && !has_library(request->toolkit, "libnccl.so"))
        lacking = "libnccl.so";
    if (lacking)
        return str_format(TR("%s has no %s."), request->toolkit, lacking);
    Selection selection = selection_of(request);
    Goal goal = side_selection_goal(&selection);
    Error error = goal.measure(goal.context);
    return error || !request->wishes.cuda.is_wanted ? error : compile_a_program(request);
}
