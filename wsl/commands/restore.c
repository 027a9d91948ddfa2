/* A distro's part in `restore`. */
#include "shared/cli/cli.h"

#include "shared/base/quote.h"
#include "shared/commands/findings.h"
#include "shared/os/files.h"
#include "shared/os/home.h"
#include "shared/os/read_errors.h"
#include "shared/recovery/last_working.h"
#include "shared/recovery/left_out.h"
#include "shared/recovery/places.h"
#include "shared/side.h"
#include "shared/steps/preview.h"
#include "shared/steps/verdict.h"
#include "wsl/os/linux.h"
#include "wsl/recovery/parts.h"
#include "wsl/recovery/recovery.h"

#include <termios.h>
#include <unistd.h>

typedef struct {
    const char *title;
    PartPlanner *plan;
    const void *item;
} Part;

typedef LIST(Part) Parts;

static void add_environment(Parts *parts, const InventoryEnvironment *environment)
{
    *LIST_ADD(*parts) =
        (Part){inventory_environment_text(environment), restore_environment, environment};
}

/* pip puts the checkout of an editable package into the environment's own folder. Such a one comes
 * after its environment, which is then completed. */
static void add_checkouts(Parts *parts, const Inventory *inventory, bool of_environments)
{
    StrList folders = {0};
    FOR_EACH (const InventoryCheckout, checkout, inventory->checkouts)
        strlist_add_once(&folders, checkout->folder);
    strlist_sort(&folders);
    FOR_EACH (const char *, folder, folders) {
        const InventoryEnvironment *around = NULL;
        FOR_EACH (const InventoryEnvironment, environment, inventory->environments)
            around = str_empty(path_below(*folder, environment->folder)) ? around : environment;
        if ((around != NULL) != of_environments)
            continue;
        *LIST_ADD(*parts) = (Part){str_format(TR("The checkout %s"), *folder), restore_checkout,
                                   inventory_checkout_of(inventory, *folder)};
        if (around)
            add_environment(parts, around);
    }
}

static Parts parts_of(const Profile *profile)
{
    const Inventory *inventory = &profile->inventory;
    Parts parts = {0};
    *LIST_ADD(parts) = (Part){TR("The build tools"), restore_build_tools, inventory};
    add_checkouts(&parts, inventory, false);
    FOR_EACH (const InventoryToolkit, toolkit, inventory->toolkits)
        *LIST_ADD(parts) = (Part){inventory_toolkit_text(toolkit), restore_toolkit, toolkit};
    *LIST_ADD(parts) = (Part){"wslcuda", restore_companion, NULL};
    *LIST_ADD(parts) = (Part){TR("The shell set-up"), restore_shell, inventory};
    *LIST_ADD(parts) = (Part){"wsl.conf", restore_wsl_conf, profile};
    /* A venv may rest on the Python of a conda environment. */
    FOR_EACH (const InventoryEnvironment, environment, inventory->environments)
        if (environment->kind == ENV_CONDA)
            add_environment(&parts, environment);
    FOR_EACH (const InventoryEnvironment, environment, inventory->environments)
        if (environment->kind != ENV_CONDA)
            add_environment(&parts, environment);
    add_checkouts(&parts, inventory, true);
    return parts;
}

static Error plan_part(Restoring *job, const Part *part, Steps *steps)
{
    job->goal = (Goal){0};
    job->notes = (StrList){0};
    return part->plan(job, part->item, steps);
}

static bool changes_something(Steps steps)
{
    FOR_EACH (const Step, step, steps)
        if (step_changes_something(step))
            return true;
    return false;
}

typedef struct {
    const char *title;
    Steps steps;
    Error error;
    StrList notes;
} Preview;

typedef LIST(Preview) Previews;

/* It uses no network. A part may become possible through an earlier one, so each is planned again
 * when its turn comes. */
static Previews plan_all(Restoring *job, Parts parts)
{
    Previews previews = {0};
    job->left_out = (StrList){0};
    job->outcomes.count = 0;
    job->request.is_dry_run = job->request.source.uses_no_network = true;
    FOR_EACH (const Part, part, parts) {
        /* An environment that comes twice is shown once. */
        if (outcome_of(job, part->item)->filling)
            continue;
        Preview preview = {.title = part->title};
        preview.error = plan_part(job, part, &preview.steps);
        preview.notes = job->notes;
        bool has_work = !preview.error && changes_something(preview.steps);
        outcome_of(job, part->item)->is_planned = has_work;
        if (part->plan == restore_environment && !preview.error)
            strlist_extend(&job->left_out, packages_without_source(job, part->item));
        if (has_work || preview.error)
            *LIST_ADD(previews) = preview;
    }
    job->request.is_dry_run = job->request.source.uses_no_network = false;
    return previews;
}

static const char *read_unseen(void)
{
    struct termios before;
    if (tcgetattr(STDIN_FILENO, &before) != 0)
        return NULL;
    struct termios quiet = before;
    quiet.c_lflag = (before.c_lflag & ~(tcflag_t)ECHO) | ECHONL;
    tcsetattr(STDIN_FILENO, TCSANOW, &quiet);
    os_write_stream(OS_STDERR, TR("Its whole address (not shown; an empty line leaves it out): "));
    const char *line = os_read_line();
    tcsetattr(STDIN_FILENO, TCSANOW, &before);
    return line;
}

static const char *ask(const Question *question)
{
    if (!question->is_for_address)
        return console_confirm(str_format(TR("%s Allow that?"), question->subject)) ? "yes" : NULL;
    print_error(TR("The profile keeps only the host of this, since the rest may be secret: %s"),
                question->subject);
    const char *line = read_unseen();
    return str_contains(line, "://") ? line : NULL;
}

/* Returns whether an answer changes the plan. */
static bool ask_new_questions(Restoring *job)
{
    bool has_answer = false;
    FOR_EACH (Question, question, job->questions) {
        if (question->is_asked)
            continue;
        question->is_asked = true;
        question->answer = ask(question);
        has_answer |= question->answer != NULL;
    }
    return has_answer;
}

static void show(const Restoring *job, Previews previews)
{
    StrList folders = {0}; /* Several environments may need one tool. */
    FOR_EACH (const Preview, preview, previews) {
        print_styled(STYLE_BOLD, str_format("%s\n", preview->title));
        print_notes(preview->notes);
        if (preview->error)
            print_wrapped(0, str_format(TR("Not possible as things stand. %s"), preview->error));
        FOR_EACH (const Step, step, preview->steps) {
            if (preview->error || !step_changes_something(step) || strlist_has(folders, step->path))
                continue;
            step_preview(step);
            if (step_is_on_folder(step))
                strlist_add(&folders, step->path);
        }
    }
    FOR_EACH (const char *, sentence, job->left_out)
        print_wrapped(0, str_format(TR("Left out: %s"), *sentence));
}

/* One that an environment had comes back with it. The others are only pointed out. */
static void keep_built_wheels(Restoring *job)
{
    FOR_EACH (const char *, name, job->profile->inventory.built_wheels) {
        const char *file = find_saved(job, *name);
        Error error =
            file ? built_wheel_note(*name)
                 : str_format(TR("%s. Its saved copy is gone; wslcuda build tensorflow makes it "
                                 "again."),
                              path_name(*name));
        if (error)
            strlist_add(&job->left_out, error);
        else
            print(TR("The wheel that you built is in %s\n"), file);
    }
}

static Error carry_out_part(Restoring *job, const Part *part)
{
    ChangeSet change_set = {.command = str_format("restore: %s", part->title)};
    Error error = plan_part(job, part, &change_set.steps);
    print_notes(job->notes);
    change_set.goal = job->goal;
    /* A part that seems to be there may only have been misread. */
    if (error || (error = read_error_about(NULL)))
        return error;
    if (!changes_something(change_set.steps))
        return change_set.goal.measure ? change_set.goal.measure(change_set.goal.context) : NULL;
    ExitCode code = runner_run(&change_set, &(RunOptions){.consented = true});
    if (code == EXIT_DONE)
        return NULL;
    if (code == EXIT_CHECK_FAILED && !change_set.goal.takes_back)
        error = change_set.goal.measure(change_set.goal.context);
    return str_or(error, TR("The cause is above. Mend that, and run this again."));
}

static ExitCode carry_out(Restoring *job, Parts parts, const char *nonce)
{
    job->left_out = (StrList){0};
    job->outcomes.count = 0;
    verdict_hold();
    verdict_note_parts();
    FOR_EACH (const Part, part, parts) {
        size_t told = job->left_out.count;
        Error error = carry_out_part(job, part);
        PartOutcome *outcome = outcome_of(job, part->item);
        outcome->error = error;
        outcome->has_left_out = job->left_out.count > told;
        /* The comparison says what that has cost an environment. */
        if (error && part->plan != restore_environment)
            strlist_add(&job->left_out, str_format("%s. %s", part->title, error));
    }
    keep_built_wheels(job);
    StrList not_restored = what_is_not_restored(job);
    left_out_leave(nonce, not_restored);
    return not_restored.count > 0 ? EXIT_INCOMPLETE : EXIT_DONE;
}

static void tell_of_last_working(LastWorking earlier)
{
    if (earlier.added.count > 0)
        print_wrapped(0, str_format(TR("The profile of %s, the last that worked, also had these, "
                                       "and they are restored too: %s."),
                                    earlier.recorded, str_join(earlier.added, "; ")));
    if (earlier.passed_over.count > 0)
        print_wrapped(0,
                      str_format(TR("The last profile that worked also had %s, beside other "
                                    "versions. To have it as it was then: wslcuda restore %s"),
                                 str_join(earlier.passed_over, "; "), quote_posix(earlier.path)));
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

static Error prepare(const Invocation *invocation, const StatusScope *scope, Profile *profile,
                     Facts *facts, Restoring *job)
{
    Error error =
        error_refused(profile_read(full_path_of_typed(invocation->operands.items[0]), profile));
    if (error || (error = gather_facts(scope, facts)))
        return error;
    const DistroFacts *distro = &facts->distros.items[0].facts;
    *job = (Restoring){
        .profile = profile,
        .facts = facts,
        .present = probe_inventory(distro, side_home()),
        .request = {.facts = facts,
                    .distro = distro,
                    .leaves_selection = true,
                    .constraints = constraints_measured(facts_live_host(facts), distro)}};
    strlist_extend(&job->allowed, invocation->values[OPTION_ALLOW]);
    error =
        error_refused(source_open(option_value(invocation, OPTION_MIRROR),
                                  has_option(invocation, OPTION_OFFLINE), &job->request.source));
    job->request.source.prefers_cache = true;
    return error;
}

ExitCode command_restore_here(const Invocation *invocation)
{
    RunOptions options = invocation_run_options(invocation);
    Profile profile;
    Facts facts;
    Restoring job = {0};
    Error error = error_refused(runner_begin(&options));
    StatusScope scope = {.in_new_terminal = true};
    if (error || (error = prepare(invocation, &scope, &profile, &facts, &job)) ||
        (error = check_user(&job)))
        return exit_with(error);
    print(TR("In %s, restore %s\n"), side_name(), profile.folder);
    const char *nonce = invocation->operands.count > 1 ? invocation->operands.items[1] : NULL;
    tell_of_last_working(profile_add_last_working(&profile));
    Parts parts = parts_of(&profile);
    Previews previews = plan_all(&job, parts);
    while (!options.dry_run && console_can_ask() && ask_new_questions(&job))
        previews = plan_all(&job, parts);
    /* With --yes, the steps are shown as they are made. */
    if (options.dry_run || !options.consented)
        show(&job, previews);
    if (options.dry_run) {
        print("%s\n", TR("This is a dry run: nothing was changed."));
        return EXIT_DONE;
    }
    if (previews.count > 0 && !runner_ask(&options, TR("Go ahead?")))
        return EXIT_REFUSED;
    return carry_out(&job, parts, nonce);
}

/* For `up`, which runs it as root. What a plan passes over, the restore after it names. */
ExitCode command_restore_system(const Invocation *invocation)
{
    RunOptions options = invocation_run_options(invocation);
    Profile profile;
    Facts facts;
    Restoring job = {0};
    Error error = runner_begin(&options);
    if (error ||
        (error = prepare(invocation, &(StatusScope){.local = true}, &profile, &facts, &job)))
        return exit_with(error);
    Error of_tools = carry_out_part(
        &job, &(Part){TR("The build tools"), restore_build_tools, &profile.inventory});
    exit_with(of_tools);
    error = carry_out_part(&job, &(Part){"wsl.conf", restore_wsl_conf, &profile});
    return exit_code_worse(exit_with(error), error_exit_code(of_tools));
}
