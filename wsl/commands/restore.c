/* A distro's part in `restore`. */
#include "shared/cli/cli.h"

#include "shared/commands/findings.h"
#include "shared/os/files.h"
#include "shared/os/read_errors.h"
#include "shared/recovery/left_out.h"
#include "shared/recovery/store.h"
#include "shared/steps/preview.h"
#include "shared/steps/verdict.h"
#include "wsl/os/home.h"
#include "wsl/os/linux.h"
#include "wsl/recovery/parts.h"
#include "wsl/recovery/recovery.h"

#include <unistd.h>

typedef struct {
    const char *title;
    PartPlanner *plan;
    const void *item;
} Part;

typedef LIST(Part) Parts;

const char *find_saved(const Restoring *job, const char *name)
{
    const char *places[] = {path_join(job->profile->folder, "saved"), store_files(side_home())};
    for (size_t i = 0; i < COUNT_OF(places); i++)
        if (is_saved(places[i], name))
            return path_join(places[i], name);
    return NULL;
}

bool has_consent(Restoring *job, const char *key, const char *what)
{
    if (strlist_has_nocase(job->allowed, key) || strlist_has(job->allowed, what))
        return true;
    if (!job->may_ask || !console_can_ask() ||
        !console_confirm(str_format(TR("%s Allow that?"), what)))
        return false;
    strlist_add(&job->allowed, what);
    return true;
}

static Parts parts_of(const Profile *profile)
{
    const Inventory *inventory = &profile->inventory;
    Parts parts = {0};
    *LIST_ADD(parts) = (Part){TR("The build tools"), restore_build_tools, inventory};
    FOR_EACH (const InventoryToolkit, toolkit, inventory->toolkits)
        *LIST_ADD(parts) = (Part){inventory_toolkit_text(toolkit), restore_toolkit, toolkit};
    *LIST_ADD(parts) = (Part){"wslcuda", restore_companion, NULL};
    *LIST_ADD(parts) = (Part){TR("The shell set-up"), restore_shell, inventory};
    *LIST_ADD(parts) = (Part){"wsl.conf", restore_wsl_conf, profile};
    FOR_EACH (const InventoryEnvironment, environment, inventory->environments)
        *LIST_ADD(parts) =
            (Part){inventory_environment_text(environment), restore_environment, environment};
    return parts;
}

static Error plan_part(Restoring *job, const Part *part, Steps *steps)
{
    job->goal = (Goal){0};
    job->notes = (StrList){0};
    Error error = part->plan(job, part->item, steps);
    print_notes(job->notes);
    return error;
}

static bool changes_something(Steps steps)
{
    FOR_EACH (const Step, step, steps)
        if (step_changes_something(step))
            return true;
    return false;
}

/* It uses no network. A part may become possible through an earlier one, so each is planned again.
 */
static bool preview(Restoring *job, Parts parts, bool shows)
{
    bool has_work = false;
    job->request.is_dry_run = job->request.source.uses_no_network = true;
    FOR_EACH (const Part, part, parts) {
        Steps steps = {0};
        Error error = plan_part(job, part, &steps);
        if (!error && !changes_something(steps))
            continue;
        has_work = true;
        if (!shows)
            continue;
        print_styled(STYLE_BOLD, str_format("%s\n", part->title));
        if (error)
            print_wrapped(0, str_format(TR("Not possible as things stand. %s"), error));
        FOR_EACH (const Step, step, steps)
            if (!error && step_changes_something(step))
                step_preview(step);
    }
    FOR_EACH (const char *, sentence, job->left_out)
        if (shows)
            print_wrapped(0, str_format(TR("Left out: %s"), *sentence));
    job->request.is_dry_run = job->request.source.uses_no_network = job->may_ask = false;
    return has_work;
}

/* One that an environment had comes back with it. The others are only pointed out. */
static void keep_built_wheels(Restoring *job)
{
    FOR_EACH (const char *, name, job->profile->inventory.built_wheels) {
        const char *file = find_saved(job, *name);
        Error error = file ? built_wheel_note(*name)
                           : str_format(TR("%s. Its saved copy is gone."), path_name(*name));
        if (error)
            strlist_add(&job->left_out, error);
        else
            print(TR("The wheel that you built is in %s\n"), file);
    }
}

static ExitCode carry_out(Restoring *job, Parts parts, const char *nonce)
{
    job->left_out = (StrList){0};
    verdict_hold();
    verdict_note_parts();
    FOR_EACH (const Part, part, parts) {
        ChangeSet change_set = {.command = str_format("restore: %s", part->title)};

        Error error = plan_part(job, part, &change_set.steps);
        change_set.goal = job->goal;
        /* A part that seems to be there may only have been misread. */
        if (!error)
            error = read_error_about(NULL);
        if (!error && changes_something(change_set.steps) &&
            runner_run(&change_set, &(RunOptions){.consented = true}) != EXIT_DONE)
            error = TR("The cause is above.");
        else if (!error && !changes_something(change_set.steps) && change_set.goal.measure)
            error = change_set.goal.measure(change_set.goal.context);
        if (error)
            strlist_add(&job->left_out, str_format("%s. %s", part->title, error));
    }
    keep_built_wheels(job);
    left_out_leave(nonce, job->left_out);
    return job->left_out.count > 0 ? EXIT_INCOMPLETE : EXIT_DONE;
}

static Error check_user(const Restoring *job)
{
    const DistroHalf *half = job->facts->distros.items;
    const char *user = job->profile->inventory.user;
    if (geteuid() != 0 || str_empty(user) || str_eq(user, "root") ||
        half->facts.platform == PLATFORM_LINUX)
        return NULL;
    if (sudo_user())
        return error_refused(TR("Run it without sudo, so that the files are yours."));
    if (str_empty(half->facts.first_user))
        return error_refused(
            str_format(TR("%s has only root so far. Open it once, choose a user name, and run "
                          "this again."),
                       half->name));
    return error_refused(
        str_format(TR("%s opens as root, so the files would be root's. Make %s its default user "
                      "with wslcuda fix distro.conf, restart it, and run this again."),
                   half->name, half->facts.first_user));
}

static Error prepare(const Invocation *invocation, Profile *profile, Facts *facts, Restoring *job)
{
    Error error =
        error_refused(profile_read(full_path_of_typed(invocation->operands.items[0]), profile));
    if (error || (error = gather_facts(&(StatusScope){.in_new_terminal = true}, facts)))
        return error;
    const DistroFacts *distro = &facts->distros.items[0].facts;
    *job = (Restoring){
        .profile = profile,
        .facts = facts,
        .present = probe_inventory(distro, side_home()),
        .may_ask = !has_option(invocation, OPTION_DRY_RUN),
        .request = {.facts = facts,
                    .distro = distro,
                    .leaves_selection = true,
                    .constraints = constraints_measured(facts_live_host(facts), distro)}};
    strlist_extend(&job->allowed, invocation->values[OPTION_ALLOW]);
    error =
        error_refused(source_open(option_value(invocation, OPTION_MIRROR),
                                  has_option(invocation, OPTION_OFFLINE), &job->request.source));
    job->request.source.prefers_cache = true;
    return str_or(error, check_user(job));
}

ExitCode command_restore_here(const Invocation *invocation)
{
    RunOptions options = invocation_run_options(invocation);
    Profile profile;
    Facts facts;
    Restoring job = {0};
    Error error = error_refused(runner_begin(&options));
    if (error || (error = prepare(invocation, &profile, &facts, &job)))
        return exit_with(error);
    print(TR("In %s, restore %s\n"), side_name(), profile.folder);
    const char *nonce = invocation->operands.count > 1 ? invocation->operands.items[1] : NULL;
    Parts parts = parts_of(&profile);
    /* With --yes, the steps are shown as they are made. */
    bool has_work = preview(&job, parts, options.dry_run || !options.consented);
    if (options.dry_run) {
        print("%s\n", TR("This is a dry run: nothing was changed."));
        return EXIT_DONE;
    }
    return has_work && !runner_ask(&options, TR("Go ahead?")) ? EXIT_REFUSED
                                                              : carry_out(&job, parts, nonce);
}
