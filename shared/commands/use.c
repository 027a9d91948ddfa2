#include "shared/cli/cli.h"

#include "shared/base/version.h"
#include "shared/commands/findings.h"
#include "shared/commands/install.h"
#include "shared/install/own_side.h"
#include "shared/install/target.h"
#include "shared/os/files.h"
#include "shared/os/home.h"
#include "shared/probe/toolkit_files.h"
#include "shared/tree/record.h"

/* Of several, the newest; of those, one that wslcuda made, since cuDNN may be only there. */
static bool is_better(const Toolkit *toolkit, const Toolkit *best)
{
    int order = best ? version_compare(toolkit->version, best->version) : 1;
    return order > 0 || (order == 0 && record_exists(toolkit->root));
}

static Error choose(const ToolkitFacts *toolkits, const char *word, const char **root)
{
    const char *wanted = str_after(str_lower(word), "cuda=") ? str_behind(word, "=") : NULL;
    wanted = str_or(str_after(wanted, "="), wanted);
    if (str_empty(wanted))
        return error_refused(
            str_format(TR("Name the toolkit as cuda=12.6, or by its folder as cuda=%s."),
                       side_is_windows ? "D:\\cuda" : "/opt/cuda"));
    if (!version_is_valid(wanted)) {
        *root = full_path_of_typed(wanted);
        if (file_is_executable(path_join(*root, target_nvcc())))
            return NULL;
        return error_refused(str_format(TR("%s has no %s."), *root, target_nvcc()));
    }
    const Toolkit *best = NULL;
    StrList all = {0};
    FOR_EACH (const Toolkit, toolkit, toolkits->found) {
        if (!toolkit->has_nvcc)
            continue;
        strlist_add(&all, str_format(TR("%s in %s"), str_or(toolkit->version, "?"), toolkit->root));
        if (version_is_of(toolkit->version,
                          version_length(wanted) > 1 ? version_major_minor(wanted) : wanted) &&
            is_better(toolkit, best))
            best = toolkit;
    }
    *root = best ? best->root : NULL;
    if (best)
        return NULL;
    return error_refused(
        str_format(TR("CUDA %s is not installed; wslcuda install cuda=%s gets it. There is: %s."),
                   wanted, str_format("%s%s", wanted, target_option()),
                   str_or(str_join(all, "; "), TR("no toolkit"))));
}

ExitCode command_use(const Invocation *invocation)
{
    RunOptions options = invocation_run_options(invocation);
    StatusScope scope = {.local = true, .environment = option_value(invocation, OPTION_ENV)};
    Facts facts;
    const char *root = NULL;
    Error error = gather_facts(target_scope(scope), &facts);
    const DistroFacts *distro = error ? NULL : &facts.distros.items[0].facts;
    if (error || (error = choose(&distro->toolkits, invocation->operands.items[0], &root)))
        return exit_with(error);

    Selection selection = {.distro = distro,
                           .environment = scope.environment ? &distro->python.environment : NULL,
                           .root = root,
                           .cuda = toolkit_version(root),
                           .is_chosen = true};
    ChangeSet change_set = {.command = invocation_text(invocation),
                            .goal = side_selection_goal(&selection)};
    StrList notes = {0};
    if (!(error = runner_begin(&options)))
        error = side_plan_selection(&selection, &change_set.steps, &notes);
    print_notes(notes);
    ExitCode code = error ? exit_with(error) : runner_run(&change_set, &options);
    if (code != EXIT_DONE || options.dry_run)
        return code;
    record_target(scope.environment);
    print_wrapped(0, scope.environment ? how_environment_gets_it()
                                       : TR("Open a new terminal to use it."));
    return code;
}
