#include "shared/steps/carry_out.h"

#include "shared/handshake/peer.h"
#include "shared/os/console.h"
#include "shared/os/files.h"
#include "shared/os/read_errors.h"
#include "shared/side.h"
#include "shared/steps/history.h"
#include "shared/steps/leftovers.h"
#include "shared/steps/unfinished.h"
#include "shared/steps/verdict.h"

Error steps_read_error(Steps steps)
{
    Error error = read_error_about(NULL);
    FOR_EACH (const Step, step, steps)
        error = error ? error : read_error_about(step->path);
    return verdict_unchanged_by(error);
}

/* NULL unless Windows has passed this command on. */
static const char *receipt_path(void)
{
    const char *home = os_variable(HOME_VARIABLE);
    const char *id = os_variable(CHANGE_ID_VARIABLE);
    if (side_is_windows || !is_random_id(id) || str_empty(home))
        return NULL;
    return journal_receipt(home, id);
}

/* Without it Windows would drop its own entry, and its undo would reach the wrong change. */
static Error leave_receipt(void)
{
    const char *path = receipt_path();
    if (!path)
        return NULL;
    OsResult result = folder_make_all(path_parent(path));
    if (!result.code)
        result = os_write_file(path, bytes_of(""), OS_WRITE_QUICK);
    return cannot_write(path, result);
}

/* The receipt stays while an earlier part of the same command stands. */
static void withdraw_receipt(void)
{
    if (receipt_path() && !history_holds(os_variable(CHANGE_ID_VARIABLE)))
        os_remove_file(receipt_path());
}

static Error get_ready(const ChangeSet *change_set, Steps steps, JournalEntry *entry)
{
    Error error = NULL;
    FOR_EACH (Step, step, steps)
        if (step->prepare && (error = step->prepare(step)))
            return error;
    if ((error = steps_read_error(steps)) || change_set->undoes || change_set->is_journalled)
        return error;
    const char *id = os_variable(CHANGE_ID_VARIABLE);
    Change change = {is_random_id(id) ? id : random_id(), time_stamp(), change_set->command, steps};
    if (!(error = leave_receipt()))
        error = history_add(&change, entry);
    return verdict_unchanged_by(error);
}

/* A step can fail late, or its sudo can be killed, when the change itself has been made. Returns
 * whether everything is as it was. */
static bool roll_back(Steps steps, size_t failed)
{
    size_t mark = read_error_count();
    bool restored = !side_tidy_step(&steps.items[failed]);
    StrList kept = {0};
    for (size_t i = failed + side_step_is_done(&steps.items[failed]); i-- > 0;) {
        Step undo;
        restored &= !step_plan_undo(&steps.items[i], (Steps){0}, &undo, &kept) &&
                    (!step_changes_something(&undo) || !step_apply(&undo));
    }
    return restored && kept.count == 0 && !read_error_since(mark);
}

/* An undo that fails is not rolled back, but run again. */
static Error apply_all(const ChangeSet *change_set, Steps steps, const JournalEntry *entry,
                       bool *is_partial)
{
    size_t at = 0;
    Error error = NULL;
    while (at < steps.count && !(error = step_apply(&steps.items[at])))
        at++;
    if (!error)
        return NULL;
    bool is_lone_file = at == 0 && step_is_on_file(steps.items) && steps.items[0].argv.count == 0;
    *is_partial =
        (change_set->undoes && !is_lone_file) || change_set->is_journalled || !roll_back(steps, at);
    if (*is_partial)
        return str_format(
            change_set->undoes
                ? TR("%s Run wslcuda undo again, or pass over this change with --skip.")
                : TR("%s A part of the change stands; wslcuda undo takes back what it can."),
            error);
    if (entry->path)
        history_discard(entry);
    return steps.items[at].kind == STEP_COMMAND
               ? str_format(TR("%s Nothing else was changed."), error)
               : verdict_unchanged_by(error);
}

Error steps_carry_out(const ChangeSet *change_set, Steps steps, JournalEntry *entry)
{
    *entry = (JournalEntry){0};
    if (steps.count == 0)
        return NULL;
    Unfinished work = {.job = runner_job(), .steps = steps};
    Error error = unfinished_note(side_state_folder(), &work);
    /* To undo an install is how a full disk gets room again. */
    if (error && !change_set->undoes)
        return verdict_unchanged_by(error);
    bool is_partial = false;
    if (!(error = get_ready(change_set, steps, entry)))
        error = apply_all(change_set, steps, entry, &is_partial);
    if (error)
        withdraw_receipt();
    Error untidy = unfinished_tidy(&work);
    if (untidy)
        print_error(TR("%s The next change or undo tidies up."), untidy);
    else if (!is_partial)
        unfinished_forget(&work);
    return error;
}

Error steps_plan_undo(Steps done, Steps *undo, StrList *kept)
{
    for (size_t i = done.count; i-- > 0;) {
        Step step;
        Error error = step_plan_undo(&done.items[i], *undo, &step, kept);
        if (error)
            return error;
        if (step_changes_something(&step))
            *LIST_ADD(*undo) = step;
    }
    return NULL;
}

Error steps_take_back(Steps done, bool are_all, const JournalEntry *entry, StrList *kept)
{
    ChangeSet change_set = {.undoes = entry};
    JournalEntry none;
    Error error = steps_plan_undo(done, &change_set.steps, kept);
    if (!error)
        error = steps_carry_out(&change_set, change_set.steps, &none);
    if (!error && are_all)
        error = history_mark_undone(entry);
    withdraw_receipt();
    return error;
}
