/* The end of a restore: the distro is looked at again, and each difference gets its cause. */
#include "wsl/recovery/parts.h"

#include "shared/os/files.h"
#include "shared/probe/toolkit_files.h"
#include "shared/recovery/addresses.h"
#include "shared/recovery/places.h"
#include "wsl/os/linux.h"

PartOutcome *outcome_of(Restoring *job, const void *item)
{
    FOR_EACH (PartOutcome, outcome, job->outcomes)
        if (outcome->item == item)
            return outcome;
    PartOutcome *outcome = LIST_ADD(job->outcomes);
    outcome->item = item;
    return outcome;
}

static void compare_toolkit(Restoring *job, const InventoryToolkit *toolkit, StrList *sentences)
{
    const PartOutcome *outcome = outcome_of(job, toolkit);
    if (outcome->error || outcome->has_left_out)
        return;
    const InventoryToolkit *before =
        toolkit_counterpart(&job->profile->inventory, toolkit, &job->present);
    const char *root = restored_toolkit_folder(job, toolkit);
    InventoryToolkit now = {0};
    cudnn_header(root, &now.cudnn);
    nccl_header(root, &now.nccl);
    now.cudnn = str_or(now.cudnn, before ? before->cudnn : NULL);
    now.nccl = str_or(now.nccl, before ? before->nccl : NULL);
    const char *lacking =
        toolkit_shortfall(toolkit, before || *toolkit_version(root) ? &now : NULL);
    if (lacking)
        strlist_add(sentences, str_format(TR("%s. What is in %s stays as it is; wslcuda install "
                                             "gets another version."),
                                          lacking, root));
}

static Error cause_for(const PartOutcome *outcome, const ProfilePackage *package)
{
    const Filling *filling = outcome->filling;
    for (size_t i = 0; filling && i < filling->wanted.count; i++) {
        const Wanted *wanted = &filling->wanted.items[i];
        if (str_eq(wanted->package.pin, package->pin) && wanted->cause && !wanted->is_done)
            return wanted->cause;
    }
    return str_or(outcome->error, TR("It is not there, although its tool did not fail. Run this "
                                     "again, or install it yourself."));
}

/* One sentence for all packages with the same cause. */
static void name_missing(const PartOutcome *outcome, ProfilePackages missing, const char *folder,
                         StrList *sentences)
{
    StrList causes = {0};
    StrList distinct = {0};
    FOR_EACH (const ProfilePackage, package, missing) {
        strlist_add(&causes, cause_for(outcome, package));
        strlist_add_once(&distinct, causes.items[causes.count - 1]);
    }
    FOR_EACH (const char *, cause, distinct) {
        StrList pins = {0};
        for (size_t i = 0; i < missing.count; i++)
            if (str_eq(causes.items[i], *cause))
                strlist_add(&pins, pin_to_share(missing.items[i].pin));
        strlist_add(sentences,
                    str_format(TR("%s in %s. %s"), str_join(pins, ", "), folder, *cause));
    }
}

StrList packages_without_source(Restoring *job, const InventoryEnvironment *environment)
{
    const PartOutcome *outcome = outcome_of(job, environment);
    ProfilePackages packages = {0};
    FOR_EACH (const Wanted, wanted, outcome->filling->wanted)
        if (wanted->cause)
            *LIST_ADD(packages) = wanted->package;
    StrList sentences = {0};
    name_missing(outcome, packages, environment->folder, &sentences);
    InventoryGaps gaps =
        environment_shortfall(environment, environment_as_it_is(job, environment)).gaps;
    FOR_EACH (const InventoryGap, gap, gaps)
        strlist_add(&sentences, inventory_gap_text(gap, environment->folder));
    return sentences;
}

/* As with a venv that was copied back, or lay on a Windows drive. */
static void check_python(Restoring *job, const InventoryEnvironment *environment,
                         StrList *sentences)
{
    const char *python = path_join(restored_environment_folder(job, environment), "bin/python");
    if (os_link_target(python) && !file_exists(python))
        strlist_add(sentences, str_format(TR("The Python of %s. Install Python %s, or move that "
                                             "folder away and run this again."),
                                          environment->folder, environment->python));
}

static void compare_environment(Restoring *job, const InventoryEnvironment *environment,
                                StrList *sentences)
{
    const PartOutcome *outcome = outcome_of(job, environment);
    const InventoryEnvironment *now = environment_as_it_is(job, environment);
    EnvironmentShortfall shortfall = environment_shortfall(environment, now);
    if (!now || (outcome->error && shortfall.missing.count == 0))
        strlist_add(sentences, str_format("%s. %s", inventory_environment_text(environment),
                                          str_or(outcome->error, TR("Run this again."))));
    else
        name_missing(outcome, shortfall.missing, now->folder, sentences);
    check_python(job, environment, sentences);
    if (now && shortfall.changed.count > 0)
        strlist_add(sentences,
                    str_format(TR("%s has %s. A restore replaces nothing: install the recorded "
                                  "version yourself if you want it."),
                               now->folder, str_join(shortfall.changed, ", ")));
    FOR_EACH (const InventoryGap, gap, shortfall.gaps)
        strlist_add(sentences, inventory_gap_text(gap, now ? now->folder : environment->folder));
}

StrList what_is_not_restored(Restoring *job)
{
    const Inventory *inventory = &job->profile->inventory;
    StrList sentences = strlist_from(job->left_out.items, job->left_out.count);
    FOR_EACH (const InventoryToolkit, toolkit, inventory->toolkits)
        compare_toolkit(job, toolkit, &sentences);
    FOR_EACH (const InventoryEnvironment, environment, inventory->environments)
        compare_environment(job, environment, &sentences);
    InventoryGaps gaps = gaps_left(inventory, &job->present);
    FOR_EACH (const InventoryGap, gap, gaps)
        strlist_add(&sentences, inventory_gap_text(gap, NULL));
    return sentences;
}
