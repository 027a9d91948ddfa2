#include "change/commands.h"

#include "base/quote.h"
#include "change/private_addresses.h"
#include "os/console.h"
#include "os/files.h"
#include "os/linux.h"
#include "os/task.h"
#include "probe/probes.h"

const char *find_tool(const char *name)
{
    const char *own = str_format("%s:%s/.local/bin:%s/" OWN_UV "/bin",
                                 str_or(os_variable("PATH"), ""), user_home(), user_home());
    return str_or(sudo_user() ? NULL : find_program(name, own), find_program(name, SYSTEM_PATH));
}

const char *find_conda_program(void)
{
    const char *named = str_or(os_variable("CONDA_EXE"), os_variable("MAMBA_EXE"));
    if (named && file_is_executable(named))
        return named;
    return str_or(
        str_or(find_tool("micromamba"), str_or(find_tool("mamba"), find_tool("conda"))),
        first_existing(user_home(), STRLIST("miniforge3/bin/conda", "miniconda3/bin/conda",
                                            "anaconda3/bin/conda")));
}

Error run_tool(StrList argv, StrList environment)
{
    OsCommand command = {
        .environment = environment, .shares_streams = true, .prints_to_errors = true};
    const char *name = argv.items[0];
    if (str_eq(name, "wslcuda"))
        strlist_extend(&command.argv, os_self_command());
    else
        strlist_add(&command.argv, *name == '/' ? name : find_tool(name));
    strlist_extend(&command.argv, (StrList){argv.items + 1, argv.count - 1});
    if (!command.argv.items[0])
        return str_format(TR("%s is not installed."), name);
    Task task = private_address_is_in(argv) ? private_command_run(&command) : task_run(&command);
    if (!task.process)
        return str_format(TR("%s cannot be started: %s."), name, task.start.text);
    return task_succeeded(&task)
               ? NULL
               : str_format(TR("This command failed, and has said why above: %s."),
                            quote_all(argv, quote_posix));
}

void add_apt_install(StrList packages, Steps *steps)
{
    StrList argv = STRLIST("apt-get", "--yes", "install");
    strlist_extend(&argv, packages);
    *LIST_ADD(*steps) =
        (Step){.kind = STEP_COMMAND, .as_root = true, .argv = STRLIST("apt-get", "update")};
    *LIST_ADD(*steps) =
        (Step){.kind = STEP_COMMAND,
               .as_root = true,
               .argv = argv,
               .lasting = TR("the installation of these packages, which apt can remove.")};
}

static StrList removal_words(const char *mode, StrList packages)
{
    StrList argv = STRLIST("apt-get", mode, "-o", "APT::Get::AutomaticRemove=false", "remove");
    strlist_extend(&argv, packages);
    return argv;
}

/* Gives all that apt would remove. Returns whether it could tell, and none of that is to be kept.
 */
static bool simulate(StrList packages, StrList *going)
{
    enum { TIMEOUT_MS = 60000 };
    OsCommand command = {.argv = removal_words("--simulate", packages),
                         .environment = STRLIST("LC_ALL=C")};
    command.argv.items[0] = str_or(find_tool("apt-get"), "/usr/bin/apt-get");
    Task task = task_start(&command, TIMEOUT_MS);
    task_finish(&task);
    StrList lines = str_lines(task.state.output.data);
    bool is_harmless = task_succeeded(&task);
    *going = (StrList){0};
    FOR_EACH (const char *, line, lines) {
        const char *name = str_until(str_after(*line, "Remv "), " :");
        if (*name)
            strlist_add_once(going, name);
        is_harmless &= !str_contains(name, "container") && !str_contains(name, "cuda-toolkit") &&
                       !str_starts(name, "cuda-nvcc") && !str_starts(name, "nvidia-docker");
    }
    return is_harmless && going->count > 0;
}

bool plan_driver_removal(const DistroFacts *distro, StrList packages, Steps *steps)
{
    StrList removable = packages;
    StrList going = {0};
    if (!simulate(packages, &going)) {
        removable = (StrList){0};
        FOR_EACH (const char *, package, packages) {
            if (simulate(STRLIST(*package), &going))
                strlist_add(&removable, *package);
            else
                print_folded(
                    0,
                    going.count > 0
                        ? str_format(TR("%s stays, because apt would remove all of these: %s."),
                                     *package, str_join(going, ", "))
                        : str_format(TR("%s stays, because apt-get cannot simulate its removal."),
                                     *package));
        }
    }
    if (removable.count == 0 || !simulate(removable, &going))
        return true;
    /* Installed through the package "cuda", a toolkit would go with the next autoremove. */
    FOR_EACH (const Toolkit, toolkit, distro->toolkits.found)
        if (str_starts(toolkit->package, "cuda-toolkit-"))
            *LIST_ADD(*steps) = (Step){.kind = STEP_COMMAND,
                                       .as_root = true,
                                       .argv = STRLIST("apt-mark", "manual", toolkit->package)};
    Step removal = {.kind = STEP_COMMAND,
                    .as_root = true,
                    .argv = removal_words("--yes", removable),
                    .undo_argv = STRLIST("apt-get", "--yes", "install"),
                    .description = STRLIST(
                        str_format(TR("apt's simulation removes: %s"), str_join(going, ", ")))};
    strlist_extend(&removal.undo_argv, going);
    *LIST_ADD(*steps) = removal;
    *LIST_ADD(*steps) = (Step){.kind = STEP_COMMAND, .as_root = true, .argv = STRLIST("ldconfig")};
    return removable.count < packages.count;
}
