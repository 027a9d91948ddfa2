/* A project's git checkout, which must be there before anything is put into its folder. */
#include "wsl/recovery/parts.h"

#include "shared/os/console.h"
#include "shared/os/ctrl_c.h"
#include "shared/os/files.h"
#include "shared/os/home.h"
#include "shared/os/task.h"
#include "shared/packages/step.h"
#include "shared/recovery/addresses.h"
#include "shared/recovery/places.h"
#include "shared/tools/tools.h"
#include "wsl/os/linux.h"
#include "wsl/recovery/saved_files.h"

#include <signal.h>

typedef struct {
    const InventoryCheckout *checkout;
    const char *bundle; /* NULL if it comes from its remote. */
    const char *draft;  /* It takes the folder's name when it is whole. */
    bool is_offline;
} Clone;

/* Files that the user has copied back count as the checkout, with or without .git. */
static bool is_back(Restoring *job, const InventoryCheckout *checkout)
{
    return outcome_of(job, checkout)->is_planned ||
           folder_names(linux_path_of_typed(checkout->folder)).count > 0;
}

const InventoryCheckout *awaited_checkout(Restoring *job, const char *folder)
{
    FOR_EACH (const InventoryCheckout, checkout, job->profile->inventory.checkouts)
        if (!str_empty(path_below(folder, checkout->folder)) && !is_back(job, checkout))
            return checkout;
    return NULL;
}

static StrList git_in(const char *folder, StrList words)
{
    StrList argv = STRLIST("git", "-C", folder);
    strlist_extend(&argv, words);
    return argv;
}

/* For what needs no network and whose failure is an answer. */
static bool git_quietly(const char *folder, StrList words)
{
    StrList argv = git_in(folder, words);
    argv.items[0] = str_or(find_tool("git"), "/usr/bin/git");
    Task task = task_run(&(OsCommand){.argv = argv, .environment = STRLIST("GIT_NO_LAZY_FETCH=1")});
    return task_succeeded(&task);
}

static bool has_commit(const char *folder, const char *commit)
{
    return !str_empty(commit) && git_quietly(folder, STRLIST("cat-file", "-e", commit));
}

static Error run_git(StrList argv)
{
    return packages_run_commands((CommandList){&argv, 1});
}

static StrList clone_command(const Clone *clone)
{
    return STRLIST("git", "-c", "advice.detachedHead=false", "clone", "--",
                   str_or(clone->bundle, clone->checkout->remote), clone->draft);
}

static StrList checkout_command(const Clone *clone)
{
    const InventoryCheckout *checkout = clone->checkout;
    return git_in(clone->draft,
                  str_empty(checkout->branch)
                      ? STRLIST("checkout", "--quiet", "--detach", checkout->commit)
                      : STRLIST("checkout", "--quiet", "-B", checkout->branch, checkout->commit));
}

static bool has_usable_remote(const InventoryCheckout *checkout)
{
    return !str_empty(checkout->remote) && !address_is_withheld(checkout->remote);
}

static Error point_at_remote(const Clone *clone)
{
    const InventoryCheckout *checkout = clone->checkout;
    const char *branch = checkout->branch;
    if (!has_usable_remote(checkout))
        return run_git(git_in(clone->draft, STRLIST("remote", "remove", "origin")));
    if (!str_empty(branch)) {
        git_quietly(clone->draft,
                    STRLIST("config", str_format("branch.%s.remote", branch), "origin"));
        git_quietly(clone->draft, STRLIST("config", str_format("branch.%s.merge", branch),
                                          str_format("refs/heads/%s", branch)));
    }
    return run_git(git_in(clone->draft, STRLIST("remote", "set-url", "origin", checkout->remote)));
}

static Error fill_draft(const Clone *clone)
{
    Error error = clone->bundle ? saved_file_check(clone->bundle) : NULL;
    if (error || (error = run_git(clone_command(clone))))
        return error;
    /* A commit that was never pushed is named at the end. */
    if (has_commit(clone->draft, clone->checkout->commit) &&
        (error = run_git(checkout_command(clone))))
        return error;
    if ((error = point_at_remote(clone)))
        return error;
    /* Submodules that it lacks are named at the end too. */
    if (!clone->is_offline && file_exists(path_join(clone->draft, ".gitmodules")))
        run_git(git_in(clone->draft, STRLIST("submodule", "update", "--init", "--recursive")));
    return ctrl_c_was_pressed() ? TR("Interrupted.") : NULL;
}

static Error prepare_clone(Step *step)
{
    const Clone *clone = step->context;
    const char *parent = path_parent(clone->draft);
    os_remove_tree(clone->draft);
    Error error = cannot_make(parent, folder_make_all(parent));
    if (error || (error = fill_draft(clone)))
        os_remove_tree(clone->draft);
    if (ctrl_c_was_pressed())
        raise(SIGINT);
    return error;
}

static Error what_it_lacks(void *context)
{
    const InventoryCheckout *checkout = context;
    const char *folder = linux_path_of_typed(checkout->folder);
    if (!file_exists(path_join(folder, ".git")) || !find_tool("git"))
        return NULL;
    if (!str_empty(checkout->commit) && !has_commit(folder, checkout->commit))
        return str_format(TR("It lacks the commit %s that it was at, which may never have been "
                             "pushed. Fetch that from wherever else it is."),
                          checkout->commit);
    StrList lines = str_lines(file_text(path_join(folder, ".gitmodules")));
    FOR_EACH (const char *, line, lines) {
        const char *path = str_after(str_trim(*line), "path = ");
        if (path && folder_exists(path_join(folder, path)) &&
            folder_names(path_join(folder, path)).count == 0)
            return str_format(
                TR("Its submodule %s is empty. Run git submodule update --init there."), path);
    }
    return NULL;
}

static Error why_not_from_remote(Restoring *job, const InventoryCheckout *checkout)
{
    if (str_empty(checkout->remote))
        return TR("It had no remote. Put its files back, and run this again.");
    if (address_is_withheld(checkout->remote))
        return str_format(TR("Its address on %s may be secret, and is not on record. Clone it "
                             "yourself, and run this again."),
                          address_host(checkout->remote));
    const char *by_hand =
        command_to_paste(STRLIST("git", "clone", checkout->remote, checkout->folder));
    if (job->request.source.is_offline && !str_starts(checkout->remote, "file://"))
        return str_format(TR("It was not saved, and this needs a network: %s"), by_hand);
    if (has_consent(job, "index",
                    str_format(TR("The profile clones %s, and may install what is in it."),
                               checkout->remote)))
        return NULL;
    return str_format(TR("Its clone needs a consent of its own: add --allow index. Or run %s and "
                         "then this again."),
                      by_hand);
}

static Error what_it_waits_for(Restoring *job, const InventoryCheckout *checkout)
{
    const InventoryCheckout *outer = awaited_checkout(job, checkout->folder);
    if (outer)
        return str_format(TR("It waits for the checkout %s, since git clone takes no folder with "
                             "something in it."),
                          outer->folder);
    FOR_EACH (const InventoryEnvironment, environment, job->profile->inventory.environments)
        if (!str_empty(path_below(checkout->folder, environment->folder)) &&
            !outcome_of(job, environment)->is_planned && !environment_as_it_is(job, environment))
            return str_format(TR("It waits for the environment %s, in which it lies."),
                              environment->folder);
    return NULL;
}

static Error why_not_here(const Restoring *job, const char *folder)
{
    if (os_needs_root(folder))
        return str_format(TR("You cannot write to %s. Make that folder yours, and run this again."),
                          path_parent(folder));
    bool gets_git = job->request.is_dry_run && strlist_has(job->profile->inventory.apt, "git") &&
                    !job->request.source.is_offline;
    return find_tool("git") || gets_git ? NULL : TR("Install git, and run this again.");
}

Error restore_checkout(Restoring *job, const void *item, Steps *steps)
{
    const InventoryCheckout *checkout = item;
    const char *folder = linux_path_of_typed(checkout->folder);
    job->goal = (Goal){.measure = what_it_lacks, .context = (void *)checkout};
    if (folder_names(folder).count > 0)
        return NULL;
    Clone clone = {.checkout = checkout,
                   .bundle = find_saved(job, saved_checkout_name(checkout)),
                   .draft =
                       str_format("%s/.%s.wslcuda-cloning", path_parent(folder), path_name(folder)),
                   .is_offline = job->request.source.is_offline};
    Error error = what_it_waits_for(job, checkout);
    if (!error && !clone.bundle)
        error = why_not_from_remote(job, checkout);
    if (error || (error = why_not_here(job, folder)))
        return error;
    Step *step = LIST_ADD(*steps);
    *step = (Step){.kind = STEP_COMMAND,
                   .argv = STRLIST("mv", "--no-target-directory", clone.draft, folder),
                   .lasting = TR("the checkout, since you may have worked in it by then."),
                   .prepare = prepare_clone,
                   .context = mem_copy(&clone, sizeof clone)};
    *LIST_ADD(step->commands) = clone_command(&clone);
    if (!str_empty(checkout->commit))
        *LIST_ADD(step->commands) = checkout_command(&clone);
    return NULL;
}
