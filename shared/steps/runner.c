#include "steps/runner.h"

#include "os/console.h"
#include "os/files.h"
#include "side.h"
#include "steps/diff.h"
#include "steps/gate.h"
#include "steps/restart.h"

Error runner_begin(const RunOptions *options)
{
    if (options->json)
        console_reserve_for_json();
    if (!side_state_folder())
        return TR("There is no folder for the journal, and without it no undo. Set WSLCUDA_HOME on "
                  "Windows, or HOME on Linux.");
    return options->dry_run ? NULL : journal_lock(side_state_folder());
}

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

static void preview(Steps steps, const GateVerdict *verdict)
{
    FOR_EACH (const Step, step, steps) {
        const char *heading = side_is_windows ? TR("On %s, change %s:") : TR("In %s, change %s:");
        if (!step->before.exists)
            heading = side_is_windows ? TR("On %s, create %s:") : TR("In %s, create %s:");
        else if (!step->after.exists)
            heading = side_is_windows ? TR("On %s, delete %s:") : TR("In %s, delete %s:");
        print("%s\n", str_format(heading, side_name(), step->path));
        StrList lines = diff_lines(step->before.content, step->after.content);
        FOR_EACH (const char *, line, lines)
            print_styled(**line == '+' ? STYLE_GREEN : STYLE_RED, str_format("  %s\n", *line));
    }
    FOR_EACH (const char *, remark, verdict->remarks)
        print_folded(0, *remark);
    FOR_EACH (const GateQuestion, question, verdict->questions)
        print_folded(0, question->reason);
}

bool runner_ask(const RunOptions *options, const char *question)
{
    if (options->consented || (console_can_ask() && console_confirm(question)))
        return true;
    print_error("%s", console_can_ask()
                          ? TR("Nothing was changed.")
                          : TR("Nothing was changed. To go ahead without a terminal, add --yes."));
    return false;
}

static bool has_own_consent(const GateQuestion *question, const RunOptions *options)
{
    const char *key = conf_key_short(question->key);
    if (strlist_has_nocase(options->allowed, key) ||
        strlist_has_nocase(options->allowed, question->key))
        return true;
    if (console_can_ask() && console_confirm(str_format(TR("Let %s take effect?"), key)))
        return true;
    print_error(TR("Nothing was changed. %s needs a consent of its own: add --allow %s."), key,
                key);
    return false;
}

/* Returns whether every file is as it was. */
static bool roll_back(Steps steps, size_t applied)
{
    bool restored = true;
    while (applied-- > 0) {
        Step reversed = step_reversed(&steps.items[applied]);
        restored &= step_apply(&reversed) == NULL;
    }
    return restored;
}

static Error apply(const Plan *plan, Steps steps)
{
    JournalEntry entry = {0};
    if (!plan->undoes && steps.count > 0) {
        const char *id = os_variable(CHANGE_ID_VARIABLE);
        Change change = {is_random_id(id) ? id : random_id(), time_stamp(), plan->command, steps};
        Error error = journal_add(side_state_folder(), &change, &entry);
        if (error)
            return str_format(TR("%s Nothing was changed."), error);
    }
    for (size_t i = 0; i < steps.count; i++) {
        Error error = step_apply(&steps.items[i]);
        if (!error)
            continue;
        if (!roll_back(steps, i))
            return str_format(TR("%s A part of the change stands; wslcuda undo takes it back."),
                              error);
        if (entry.path)
            journal_discard(&entry);
        return str_format(TR("%s Nothing was changed."), error);
    }
    return plan->undoes ? journal_mark_undone(plan->undoes) : NULL;
}

static bool changes_live_wslconfig(Steps steps)
{
    FOR_EACH (const Step, step, steps)
        if (step->kind == STEP_WSLCONFIG && is_live_wslconfig(step->path))
            return true;
    return false;
}

void runner_print_outcome(Steps steps, const RunOptions *options, bool needs_restart,
                          StrList running)
{
    json_t *list = json_array();
    FOR_EACH (const Step, step, steps)
        json_array_append_new(
            list, json_pack("{soso}", "path", json_text(step->path), "diff",
                            json_texts(diff_lines(step->before.content, step->after.content))));
    print_json(json_pack("{sisbsosbso}", "schema", 1, "changed",
                         steps.count > 0 && !options->dry_run, "steps", list, "restart_needed",
                         needs_restart, "running", json_texts(running)));
}

static bool get_consent(Steps steps, const GateVerdict *verdict, const RunOptions *options)
{
    FOR_EACH (const GateQuestion, question, verdict->questions)
        if (!has_own_consent(question, options))
            return false;
    return steps.count == 0 || runner_ask(options, TR("Go ahead?"));
}

ExitCode runner_run(const Plan *plan, const RunOptions *options)
{
    Steps steps = {0};
    FOR_EACH (const Step, step, plan->steps)
        if (step_changes_something(step))
            *LIST_ADD(steps) = *step;

    GateVerdict verdict = pass_gate(steps);
    FOR_EACH (const char *, refusal, verdict.refusals)
        print_error("%s", *refusal);
    if (verdict.refusals.count > 0) {
        print_error("%s", plan->undoes ? TR("Nothing was changed. To leave this change in place "
                                            "and get at earlier ones: wslcuda undo --skip")
                                       : TR("Nothing was changed."));
        return EXIT_REFUSED;
    }
    preview(steps, &verdict);
    if (options->restart)
        print("%s\n", TR("Then stop WSL, with every program that runs in it."));

    if (!options->dry_run && !get_consent(steps, &verdict, options))
        return EXIT_REFUSED;
    Error error = options->dry_run ? NULL : apply(plan, steps);
    if (error) {
        print_error("%s", error);
        return EXIT_INCOMPLETE;
    }
    if (steps.count == 0)
        print("%s\n", TR("No file needs to change."));
    else if (options->dry_run)
        print("%s\n", TR("This is a dry run: nothing was changed."));
    else
        print("%s\n", plan->undoes ? TR("Done.") : TR("Done. To take it back: wslcuda undo"));

    bool needs_restart = changes_live_wslconfig(steps);
    StrList running = needs_restart || options->restart
                          ? restart_announce(options->restart && !options->dry_run)
                          : (StrList){0};
    if (options->json)
        runner_print_outcome(steps, options, needs_restart, running);
    return options->restart && !options->dry_run ? restart_now() : EXIT_DONE;
}
