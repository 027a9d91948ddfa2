#include "wsl/change/apt.h"

#include "shared/os/task.h"
#include "shared/tools/tools.h"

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

bool plan_driver_removal(const DistroFacts *distro, StrList packages, Steps *steps, StrList *notes)
{
    StrList removable = packages;
    StrList going = {0};
    if (!simulate(packages, &going)) {
        removable = (StrList){0};
        FOR_EACH (const char *, package, packages) {
            if (simulate(STRLIST(*package), &going))
                strlist_add(&removable, *package);
            else
                strlist_add(
                    notes,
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
