#include "shared/cli/cli.h"

#include "shared/checks/software/software.h"
#include "shared/commands/findings.h"
#include "shared/commands/install.h"
#include "shared/install/own_side.h"
#include "shared/install/target.h"
#include "shared/install/uninstall.h"
#include "shared/os/files.h"
#include "shared/steps/leftovers.h"

static Error measure(void *context)
{
    Steps *steps = context;
    FOR_EACH (const Step, step, *steps)
        if (step_is_on_folder(step) && !side_step_is_done(step))
            return str_format(TR("%s still has what was to be uninstalled."), step->path);
    return steps_read_back(steps);
}

static bool leads_into(const char *variable, const char *root)
{
    const char *folders = str_replace(path_join(variable, ""), side_is_windows ? ";" : ":",
                                      (const char[]){os_path_separator, 0});
    return str_contains(folders, path_join(root, ""));
}

/* What a new terminal has now. */
static void tell_what_is_left(StrList roots)
{
    Facts facts = {0};
    if (side_gather_facts(target_scope((StatusScope){.local = true, .in_new_terminal = true}),
                          &facts))
        return;
    const DistroFacts *distro = &facts.distros.items[0].facts;
    FOR_EACH (const char *, variable, distro->shell.variables)
        FOR_EACH (const char *, root, roots)
            if (leads_into(*variable, *root) && !str_starts(*variable, "PWD=") &&
                !str_starts(*variable, "OLDPWD="))
                print_wrapped(0, str_format(TR("A setting of your own still puts %s into %s."),
                                            *root, str_until(*variable, "=")));
    const Toolkit *other = toolkit_in_use(&distro->toolkits);
    if (other && !toolkit_pointer(&distro->toolkits, "PATH"))
        print_wrapped(0, str_format(TR("There is still %s. To choose it: wslcuda use cuda=%s"),
                                    toolkit_text(other),
                                    str_format("%s%s", str_or(other->version, other->root),
                                               target_option())));
    print_wrapped(0, TR("Terminals that are open keep their old settings."));
}

ExitCode command_uninstall(const Invocation *invocation)
{
    if (side_is_under_sudo())
        return exit_with(
            error_refused(TR("Run it without sudo. It asks for sudo when it needs it.")));
    RunOptions options = invocation_run_options(invocation);
    Facts facts;
    Uninstall plan = {0};
    Error error = runner_begin(&options);
    if (error || (error = gather_facts(target_scope((StatusScope){.local = true}), &facts)) ||
        (error = uninstall_plan(&facts.distros.items[0].facts, invocation->operands, &plan)))
        return exit_with(error);
    print_notes(plan.notes);
    ChangeSet change_set = {.command = invocation_text(invocation),
                            .steps = plan.steps,
                            .goal = {.measure = measure, .context = &plan.steps}};
    ExitCode code = runner_run(&change_set, &options);
    if (code != EXIT_DONE || options.dry_run)
        return code;
    record_target(NULL);
    if (plan.roots.count > 0)
        tell_what_is_left(plan.roots);
    return code;
}
