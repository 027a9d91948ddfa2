#include "wsl/recovery/filling.h"

#include "shared/base/requirement.h"
#include "shared/base/version.h"
#include "shared/data/milestones.h"
#include "shared/os/console.h"
#include "shared/os/ctrl_c.h"
#include "shared/os/files.h"
#include "shared/os/task.h"
#include "shared/packages/step.h"
#include "shared/python/environment.h"
#include "shared/recovery/addresses.h"
#include "wsl/os/linux.h"

#include <string.h>

extern const char embedded_index_names_py[];

/* If so many of its packages fail one by one, and none works, it is the source that is down. */
enum { MOST_SAMPLES = 8 };

PresentPackages present_packages(const char *root)
{
    PresentPackages present = {0};
    StrList names = folder_names(path_join(root, "conda-meta"));
    FOR_EACH (const char *, name, names) {
        StrList parts = str_split(*name, "-");
        if (parts.count >= 3 && str_ends(*name, ".json"))
            strlist_add(&present.of_conda,
                        str_format("%s==%s", str_join((StrList){parts.items, parts.count - 2}, "-"),
                                   parts.items[parts.count - 2]));
    }
    Environment environment = environment_at(root);
    names = environment.root ? folder_names(environment_site(&environment)) : (StrList){0};
    FOR_EACH (const char *, name, names) {
        if (!str_ends(*name, ".dist-info") && !str_ends(*name, ".egg-info"))
            continue;
        const char *stem = str_between(*name, strrchr(*name, '.'));
        strlist_add(&present.of_python,
                    str_format("%s==%s", package_name_normalised(str_until(stem, "-")),
                               str_until(str_behind(stem, "-"), "-")));
    }
    strlist_sort(&present.of_conda);
    strlist_sort(&present.of_python);
    return present;
}

const char *present_version(StrList present, const char *name)
{
    return str_behind(strlist_find_start(present, str_format("%s==", name)), "==");
}

Error not_asked_of_pypi(Error cause)
{
    return str_format(TR("%s The name may be a private one, so PyPI was not asked; if it is not, "
                         "add --allow pypi."),
                      cause);
}

static bool is_of_conda(const Batch *batch)
{
    return batch->kind == BATCH_SAVED_CONDA || batch->kind == BATCH_CHANNELS;
}

/* How the environment stands when a command runs. */
typedef struct {
    bool is_made, has_pip;
    bool is_trial;
} Moment;

static StrList command_for(const Filling *filling, const Batch *batch, Picks picks, Moment moment)
{
    CondaJob job = moment.is_made ? CONDA_ADD : CONDA_CREATE;
    PackageTarget target = filling->target;
    StrList words = {0};
    if (batch->kind == BATCH_CHANNELS && !moment.is_made)
        strlist_add(&words, str_format("python=%s", filling->python_version));
    if (batch->kind == BATCH_EDITABLE)
        strlist_add(&words, "--editable");
    FOR_EACH (const Pick, pick, picks)
        strlist_add(&words, pick->word);
    if (batch->kind == BATCH_SAVED_CONDA)
        return conda_files_command(&target, job, saved_conda_list());
    if (batch->kind == BATCH_CHANNELS)
        return conda_pins_command(&target, job, words, filling->channels, moment.is_trial);
    if (batch->kind == BATCH_SAVED || batch->kind == BATCH_FILES || batch->source.ahead.count > 0)
        target.uv = str_or(filling->uv, target.uv);
    if (batch->kind == BATCH_SAVED && !target.uv && !moment.has_pip && picks.count == 1 &&
        str_eq(picks.items[0].wanted->package.name, "pip"))
        return pip_from_wheel_command(&target, picks.items[0].file, &batch->source, words);
    return pip_pins_command(&target, &batch->source, words);
}

CommandList filling_commands(const Filling *filling, bool of_conda)
{
    CommandList commands = {0};
    FOR_EACH (const Batch, batch, filling->batches) {
        Moment moment = {.is_made = !filling->is_new || commands.count > 0};
        Picks picks = {0};
        FOR_EACH (const Pick, pick, batch->picks)
            if (!pick->is_second_try)
                *LIST_ADD(picks) = *pick;
        if (is_of_conda(batch) == of_conda && picks.count > 0)
            *LIST_ADD(commands) = command_for(filling, batch, picks, moment);
    }
    return commands;
}

static bool is_made(const Filling *filling)
{
    return present_packages(filling->target.root).of_conda.count > 0;
}

/* The tool has said what went wrong. */
static bool attempt(const Filling *filling, const Batch *batch, Picks picks, bool is_trial)
{
    const char *root = filling->target.root;
    Moment moment = {.is_made = !filling->is_new || is_made(filling),
                     .has_pip = present_version(present_packages(root).of_python, "pip"),
                     .is_trial = is_trial};
    StrList argv = command_for(filling, batch, picks, moment);
    bool has_worked = !ctrl_c_was_pressed() && !packages_run_commands((CommandList){&argv, 1});
    /* The folder is empty before conda makes it, and conda takes none that is half made. */
    if (is_of_conda(batch) && !moment.is_made && (!has_worked || is_trial))
        os_remove_tree(root);
    return has_worked;
}

static void add_picks(Picks *picks, Picks more)
{
    FOR_EACH (const Pick, pick, more)
        *LIST_ADD(*picks) = *pick;
}

/* Halves what fails, down to single packages. */
static void sift(const Filling *filling, const Batch *batch, Picks picks, Picks *good)
{
    if (picks.count > 0 && attempt(filling, batch, picks, batch->kind == BATCH_CHANNELS)) {
        add_picks(good, picks);
    } else if (picks.count > 1 && !ctrl_c_was_pressed()) {
        size_t half = picks.count / 2;
        sift(filling, batch, (Picks){picks.items, half}, good);
        sift(filling, batch, (Picks){picks.items + half, picks.count - half}, good);
    }
}

/* After all of them together have failed. Gives those that work. */
static Picks find_good(const Filling *filling, const Batch *batch, Picks picks)
{
    Picks good = {0};
    Picks rest = {0};
    size_t stride = (picks.count + MOST_SAMPLES - 1) / MOST_SAMPLES;
    for (size_t i = 0; i < picks.count; i++) {
        if (good.count == 0 && i % stride == 0)
            sift(filling, batch, (Picks){picks.items + i, 1}, &good);
        else
            *LIST_ADD(rest) = picks.items[i];
    }
    /* Saved files cannot be down. */
    if (good.count > 0 || picks.items[0].file)
        sift(filling, batch, rest, &good);
    return good;
}

/* An old pip takes some of the names on PyTorch's index for mistakes. */
static bool gets_newer_pip(const Filling *filling, const Batch *batch)
{
    const char *pip = present_version(present_packages(filling->target.root).of_python, "pip");
    if (!batch->is_of_torch || filling->target.uv || !pip ||
        version_compare(pip, OLDEST_PIP_FOR_TORCH_INDEX) >= 0)
        return false;
    StrList upgrade = pip_upgrade_command(&filling->target);
    packages_run_commands((CommandList){&upgrade, 1});
    return !str_eq(pip, present_version(present_packages(filling->target.root).of_python, "pip"));
}

/* conda would fill in what a part of the pins depends on, so it only tries the parts, and then
 * installs all that can be had at once. */
static Picks install(const Filling *filling, const Batch *batch, Picks picks)
{
    if (attempt(filling, batch, picks, false) ||
        (gets_newer_pip(filling, batch) && attempt(filling, batch, picks, false)))
        return picks;
    if (picks.count < 2 || batch->kind == BATCH_SAVED_CONDA || ctrl_c_was_pressed())
        return (Picks){0};
    print_error("%s", TR("Not all of these can be had. Looking for those that can."));
    Picks good = find_good(filling, batch, picks);
    if (batch->kind == BATCH_CHANNELS && good.count > 0 && !attempt(filling, batch, good, false))
        return (Picks){0};
    return good;
}

static const char *source_host(const Batch *batch)
{
    const char *address = str_or(batch->source.index, batch->source.links);
    return str_starts(address, "file:") ? address : address_host(address);
}

static Error failure_of(const Filling *filling, const Batch *batch)
{
    if (batch->picks.items[0].file)
        return TR("Its saved file cannot be installed here; the cause is above.");
    if (batch->builds_without_pypi)
        return not_asked_of_pypi(TR("It cannot be built with the tools that the private index "
                                    "has; the cause is above."));
    if (batch->kind == BATCH_EDITABLE)
        return TR("Its source tree cannot be installed; the cause is above.");
    if (filling->target.sources.is_offline)
        return TR("It was not saved, so it needs a network. Leave out --offline.");
    return TR("Its source did not give it; the cause is above. Run this again, or install another "
              "version of it.");
}

/* Gives the picks that the source has. If it does not tell, any of them may be its own. */
static Picks claimed_by_source(const Filling *filling, const Batch *batch, Picks picks,
                               Error *doubt)
{
    enum { TIMEOUT_MS = 600000 };
    StrList argv = STRLIST(filling->target.python, "-I", "-S", "-c", embedded_index_names_py,
                           batch->source.links ? "links" : "index",
                           str_or(str_join(batch->source.trusted_hosts, " "), ""));
    FOR_EACH (const Pick, pick, picks)
        strlist_add(&argv, pick->wanted->package.name);
    StrList variables =
        STRLIST(str_format("WSLCUDA_INDEXES=%s", str_join(batch->asked_first, " ")));
    Task task = task_start(&(OsCommand){.argv = argv, .environment = variables}, TIMEOUT_MS);
    ctrl_c_catch();
    while (!task_poll(&task) && !ctrl_c_was_pressed())
        os_idle(POLL_INTERVAL_MS);
    task_abandon(&task);
    ctrl_c_release();
    StrList said = str_split(task.state.errors.data, "\n");
    if (!task_succeeded(&task))
        *doubt = str_format(TR("%s did not tell which packages it has (%s)."), source_host(batch),
                            said.count > 0 ? said.items[said.count - 1] : "Python");
    StrList names = str_split(task.state.output.data, "\n");
    Picks claimed = {0};
    FOR_EACH (const Pick, pick, picks) {
        if (*doubt || strlist_has(names, pick->wanted->package.name)) {
            pick->wanted->may_be_private = true;
            *LIST_ADD(claimed) = *pick;
        }
    }
    return claimed;
}

static bool is_there(const Filling *filling, const PresentPackages *present, const Wanted *wanted)
{
    const ProfilePackage *package = &wanted->package;
    const char *version =
        present_version(package->is_conda ? present->of_conda : present->of_python, package->name);
    if (version && filling->is_new && package_is_installer(package))
        return str_eq(version, str_or(str_behind(package->pin, "=="), version));
    return version || wanted->is_done;
}

static Picks still_wanted(const Filling *filling, const Batch *batch)
{
    PresentPackages present = present_packages(filling->target.root);
    Picks picks = {0};
    FOR_EACH (const Pick, pick, batch->picks)
        if (!is_there(filling, &present, pick->wanted) &&
            !(batch->is_public && pick->wanted->may_be_private && !filling->allows_pypi))
            *LIST_ADD(picks) = *pick;
    return picks;
}

static Error run_batch(const Filling *filling, const Batch *batch)
{
    Picks picks = still_wanted(filling, batch);
    Error doubt = NULL;
    if (picks.count > 0 && picks.items[0].file)
        picks = saved_picks_ready(batch, picks);
    if (picks.count > 0 && batch->asked_first.count > 0)
        picks = claimed_by_source(filling, batch, picks, &doubt);
    if (picks.count == 0)
        return NULL;
    Picks done = install(filling, batch, picks);
    FOR_EACH (const Pick, pick, done)
        pick->wanted->is_done = true;
    Error cause = failure_of(filling, batch);
    if (batch->asked_first.count > 0 && !filling->allows_pypi)
        cause = not_asked_of_pypi(str_or(
            doubt, str_format(TR("%s has a package of this name, but did not give this one."),
                              source_host(batch))));
    FOR_EACH (const Pick, pick, picks)
        pick->wanted->cause = str_or(pick->wanted->cause, cause);
    return batch->kind == BATCH_SAVED_CONDA
               ? conda_records_name_channels(filling->target.root, done)
               : NULL;
}

static Error run_batches(const Filling *filling, bool of_conda)
{
    Error error = NULL;
    FOR_EACH (const Batch, batch, filling->batches)
        if (!error && !ctrl_c_was_pressed() && is_of_conda(batch) == of_conda)
            error = run_batch(filling, batch);
    os_remove_tree(saved_links_folder());
    return ctrl_c_was_pressed() ? TR("Interrupted.") : error;
}

Error filling_run_conda(void *context)
{
    const Filling *filling = context;
    Error error = run_batches(filling, true);
    if (error || !filling->is_new || folder_exists(path_join(filling->target.root, "conda-meta")))
        return error;
    return TR("conda could get none of its packages; the cause is above.");
}

Error filling_run_pip(void *context)
{
    return run_batches(context, false);
}
