/* The start of every change: the lock, and what an earlier run has left unfinished. */
#include "shared/steps/runner.h"

#include "shared/os/console.h"
#include "shared/os/read_errors.h"
#include "shared/side.h"
#include "shared/steps/history.h"
#include "shared/steps/leftovers.h"
#include "shared/steps/unfinished.h"

static bool has_lock;
static const char *job;

static bool has_torn_file(const Unfinished *work)
{
    FOR_EACH (const Step, step, work->steps)
        if (step_file_is_torn(step))
            return true;
    return false;
}

static bool stands_in_part(const Unfinished *work)
{
    size_t done = 0;
    FOR_EACH (const Step, step, work->steps)
        done += side_step_is_done(step);
    return done > 0 && done < work->steps.count;
}

/* A new plan would not do: the first half of a repair can be enough to clear its finding. */
static ExitCode offer_the_rest(const Unfinished *work, const RunOptions *options)
{
    ChangeSet change_set = {.steps = unfinished_rest(work), .is_journalled = true};
    if (change_set.steps.count == 0)
        return EXIT_DONE;
    print(TR("\"%s\" did not finish the last time. This is the rest of it.\n"), work->job);
    RunOptions quiet = *options;
    quiet.json = quiet.restart = false;
    return runner_run(&change_set, &quiet);
}

static Error recover(const Unfinished *work, const RunOptions *options)
{
    size_t mark = read_error_count();
    Error untidy = unfinished_tidy(work);
    if (untidy && has_torn_file(work))
        return untidy;
    if (untidy)
        print_error(TR("%s The next change or undo tidies up."), untidy);
    ExitCode code = EXIT_DONE;
    if (!str_empty(options->job) && str_eq(work->job, options->job))
        code = offer_the_rest(work, options);
    else if (!str_eq(options->job, "undo") && stands_in_part(work))
        print_error("%s", TR("An earlier change did not finish, and a part of it stands. See "
                             "wslcuda undo --list."));
    if (!untidy && code == EXIT_DONE && !read_error_since(mark))
        unfinished_forget(work);
    return code == EXIT_INCOMPLETE ? TR("The earlier run could not be finished.") : NULL;
}

Error runner_begin(const RunOptions *options)
{
    if (options->json)
        console_reserve_for_json();
    if (!side_state_folder())
        return TR("There is no folder for the journal, and without it no undo. Set WSLCUDA_HOME on "
                  "Windows, or HOME on Linux.");
    if (options->dry_run || has_lock)
        return NULL;
    Error error = history_lock();
    has_lock = !error;
    job = options->job;
    UnfinishedList found = {0};
    if (!error)
        error = unfinished_find(side_state_folder(), &found);
    FOR_EACH (const Unfinished, work, found)
        error = error ? error : recover(work, options);
    return error;
}

Error runner_begin_if_unfinished(const RunOptions *options)
{
    return side_state_folder() && unfinished_any(side_state_folder()) ? runner_begin(options)
                                                                      : NULL;
}

const char *runner_job(void)
{
    return job;
}

void runner_end(void)
{
    if (has_lock)
        os_unlock();
    has_lock = false;
}
