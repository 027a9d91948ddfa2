#include "shared/steps/runner.h"

#include "shared/os/console.h"
#include "shared/side.h"
#include "shared/steps/carry_out.h"
#include "shared/steps/gate.h"
#include "shared/steps/history.h"
#include "shared/steps/own_side.h"
#include "shared/steps/preview.h"
#include "shared/steps/restart.h"
#include "shared/steps/verdict.h"

static GateVerdict pass_gate(Steps steps)
{
    GateVerdict all = {0};
    FOR_EACH (const Step, step, steps) {
        if (step->kind != STEP_WSLCONFIG)
            continue;
        Conf before = conf_parse(CONF_WSLCONFIG, step->before.content);
        Conf after = conf_parse(CONF_WSLCONFIG, step->after.content);
        Machine machine = side_probe_machine(&after);
        GateVerdict verdict = gate_judge(&before, &after, step->keys, &machine);
        strlist_extend(&all.refusals, verdict.refusals);
        strlist_extend(&all.remarks, verdict.remarks);
        FOR_EACH (const GateQuestion, question, verdict.questions)
            *LIST_ADD(all.questions) = *question;
    }
    return all;
}

static bool gate_would_refuse_undo(Steps steps)
{
    Steps reversed = {0};
    FOR_EACH (const Step, step, steps)
        *LIST_ADD(reversed) = step_reversed(step);
    return pass_gate(reversed).refusals.count > 0;
}

static void preview(Steps steps, const GateVerdict *verdict)
{
    FOR_EACH (const Step, step, steps)
        step_preview(step);
    FOR_EACH (const char *, remark, verdict->remarks)
        print_wrapped(0, *remark);
    FOR_EACH (const GateQuestion, question, verdict->questions)
        print_wrapped(0, question->reason);
}

bool runner_ask(const RunOptions *options, const char *question)
{
    if (options->consented || (console_can_ask() && console_confirm(question)))
        return true;
    print_error(console_can_ask() ? "%s" : TR("%s To go ahead without a terminal, add --yes."),
                verdict_unchanged());
    return false;
}

static bool has_own_consent(const GateQuestion *question, const RunOptions *options)
{
    const char *key = conf_key_short(question->key);
    if (gate_is_allowed(question, options->allowed))
        return true;
    if (console_can_ask() && console_confirm(str_format(TR("Let %s take effect?"), key)))
        return true;
    print_error(TR("%s %s needs a consent of its own: add --allow %s."), verdict_unchanged(), key,
                key);
    return false;
}

static bool changes_live_wslconfig(Steps steps)
{
    FOR_EACH (const Step, step, steps)
        if (step->kind == STEP_WSLCONFIG && is_live_wslconfig(step->path))
            return true;
    return false;
}

json_t *runner_outcome(Steps steps, const RunOptions *options, bool needs_restart, StrList running)
{
    json_t *list = json_array();
    FOR_EACH (const Step, step, steps)
        if (step_changes_something(step))
            json_array_append_new(list, step_to_json(step));
    return json_pack("{sisbsosbso}", "schema", 1, "changed",
                     json_array_size(list) > 0 && !options->dry_run, "steps", list,
                     "restart_needed", needs_restart, "running", json_texts(running));
}

static bool get_consent(Steps steps, const GateVerdict *verdict, const RunOptions *options)
{
    FOR_EACH (const GateQuestion, question, verdict->questions)
        if (!has_own_consent(question, options))
            return false;
    return steps.count == 0 || runner_ask(options, TR("Go ahead?"));
}

/* Returns the steps that stand afterwards. */
static Steps take_back(const Goal *goal, Steps steps, const JournalEntry *entry)
{
    Steps going = {0};
    Steps staying = {0};
    FOR_EACH (const Step, step, steps) {
        Steps *list = goal->spares && goal->spares(step) ? &staying : &going;
        *LIST_ADD(*list) = *step;
    }
    StrList kept = {0};
    Error error = steps_take_back(going, staying.count == 0, entry, &kept);
    if (error) {
        print_error(TR("The change could not be taken back. %s"), error);
        return steps;
    }
    if (staying.count == 0)
        print_error("%s", TR("So the change was taken back."));
    else
        FOR_EACH (const Step, step, going)
            print_error(TR("So the change of %s was taken back."), step->path);
    FOR_EACH (const char *, sentence, kept)
        print_error("%s", *sentence);
    return staying;
}

/* Says why the goal does not hold and what stands, and returns the steps that do. */
static Steps settle_miss(const ChangeSet *change_set, Steps steps, const JournalEntry *entry,
                         Error miss)
{
    print_error("%s", miss);
    if (change_set->undoes)
        print_error("%s", TR("Run wslcuda undo again, or pass over this change with --skip."));
    if (!entry->path)
        return steps;
    verdict_note_parts();
    if (change_set->goal.takes_back && !gate_would_refuse_undo(steps))
        steps = take_back(&change_set->goal, steps, entry);
    if (steps.count > 0 && !verdict_is_held())
        verdict_say_change_stands();
    return steps;
}

/* Leaves in `steps` those that stand afterwards. */
static ExitCode reach_goal(const ChangeSet *change_set, Steps *steps)
{
    JournalEntry entry;
    Error error = steps_carry_out(change_set, *steps, &entry);
    if (error)
        return exit_with(error);
    Error miss =
        change_set->goal.measure ? change_set->goal.measure(change_set->goal.context) : NULL;
    if (miss) {
        *steps = settle_miss(change_set, *steps, &entry, miss);
        return EXIT_CHECK_FAILED;
    }
    error = change_set->undoes ? history_mark_undone(change_set->undoes) : NULL;
    return exit_with(error);
}

static void say_done(const ChangeSet *change_set, Steps steps, const RunOptions *options)
{
    if (!options->dry_run && (change_set->is_journalled || verdict_is_held()))
        return;
    if (steps.count == 0)
        print("%s\n", TR("No file needs to change."));
    else if (options->dry_run)
        print("%s\n", TR("This is a dry run: nothing was changed."));
    else if (change_set->undoes)
        print("%s\n", TR("Done."));
    else
        verdict_say_done();
}

ExitCode runner_run(const ChangeSet *change_set, const RunOptions *options)
{
    if (options->restart && !side_wsl_control)
        return exit_with(error_refused(
            TR("--restart goes only with a change of the .wslconfig that WSL reads.")));
    Steps steps = {0};
    FOR_EACH (const Step, step, change_set->steps)
        if (step_changes_something(step))
            *LIST_ADD(steps) = *step;

    Error error = side_fit_steps_to_caller(steps);
    if (error)
        return exit_with(verdict_unchanged_by(error));
    GateVerdict verdict = pass_gate(steps);
    if ((error = steps_read_error(steps)))
        return exit_with(error);
    FOR_EACH (const char *, refusal, verdict.refusals)
        print_error("%s", *refusal);
    if (verdict.refusals.count > 0) {
        print_error(change_set->undoes
                        ? TR("%s To leave this change in place and get at earlier ones: "
                             "wslcuda undo --skip")
                        : "%s",
                    verdict_unchanged());
        return EXIT_REFUSED;
    }
    preview(steps, &verdict);
    if (!change_set->undoes && gate_would_refuse_undo(steps))
        print_wrapped(0, TR("This cannot be taken back, because the old setting is harmful."));
    if (options->restart)
        print("%s\n", TR("Then stop WSL, with every program that runs in it."));

    if (!options->dry_run && !get_consent(steps, &verdict, options))
        return EXIT_REFUSED;
    ExitCode code = options->dry_run ? EXIT_DONE : reach_goal(change_set, &steps);
    if (code == EXIT_INCOMPLETE)
        return code;
    if (steps.count > 0 && !options->dry_run)
        verdict_note_change();
    if (code == EXIT_DONE)
        say_done(change_set, steps, options);

    bool needs_restart = changes_live_wslconfig(steps);
    bool wants_restart = options->restart && code == EXIT_DONE;
    bool restarts = wants_restart && !options->dry_run;
    StrList running = needs_restart || wants_restart ? restart_announce(restarts) : (StrList){0};
    if (options->json)
        print_json(runner_outcome(steps, options, needs_restart, running));
    return restarts ? restart_now() : code;
}
