#include "shared/cli/cli.h"

#include "shared/cli/pass_on.h"
#include "shared/handshake/peer.h"
#include "shared/os/console.h"
#include "shared/os/os.h"
#include "shared/side.h"
#include "shared/steps/carry_out.h"
#include "shared/steps/history.h"

static bool was_passed_on(const Change *change)
{
    return change->steps.count == 1 && change->steps.items[0].kind == STEP_PASSED_ON;
}

static bool is_in_force(const JournalEntry *entry)
{
    Change change;
    return !entry->undone && (history_read(entry, &change) || !was_passed_on(&change) ||
                              !passed_on_change_is_gone(entry));
}

static ExitCode list_journal(JournalEntries entries, bool as_json)
{
    json_t *changes = json_array();
    FOR_EACH (const JournalEntry, entry, entries) {
        Change change = {0};
        Error error = history_read(entry, &change);
        bool in_force = is_in_force(entry);
        json_array_append_new(changes, json_pack("{sssososbso}", "id", entry->id, "time",
                                                 json_text(change.time), "command",
                                                 json_text(change.command), "undone", !in_force,
                                                 "error", json_text_or_null(error)));
        if (!as_json)
            print("%s%s\n", error ? error : str_format("%s  %s", change.time, change.command),
                  in_force ? "" : TR("  (undone)"));
    }
    if (as_json)
        print_json(json_pack("{so}", "changes", changes));
    else if (entries.count == 0)
        print(TR("%s has no change on record.\n"), side_name());
    return EXIT_DONE;
}

/* The other side names the change that it passed on; else it is the newest. */
static const JournalEntry *entry_to_undo(JournalEntries entries)
{
    const char *wanted = os_variable(CHANGE_ID_VARIABLE);
    FOR_EACH (const JournalEntry, entry, entries)
        if ((str_empty(wanted) || str_eq(entry->id, wanted)) && is_in_force(entry))
            return entry;
    return NULL;
}

static ExitCode skip_entry(const JournalEntry *entry, const char *what, const RunOptions *options)
{
    print(TR("Leave in place, and no longer offer to take back: %s\n"), what);
    if (!options->dry_run && !runner_ask(options, TR("Go ahead?")))
        return EXIT_REFUSED;
    return runner_run(&(ChangeSet){.undoes = entry}, options);
}

static ExitCode undo_change(const JournalEntry *entry, const Change *change,
                            const RunOptions *options)
{
    ChangeSet change_set = {.undoes = entry};
    change_set.goal = (Goal){.measure = steps_read_back, .context = &change_set.steps};
    StrList kept = {0};
    Error error = steps_plan_undo(change->steps, &change_set.steps, &kept);
    if (error)
        return exit_with(error);
    print(TR("Take back \"%s\" of %s.\n"), change->command, change->time);
    FOR_EACH (const char *, sentence, kept)
        print_wrapped(0, *sentence);
    return runner_run(&change_set, options);
}

static ExitCode report_nothing_to_undo(const RunOptions *options)
{
    if (side_windows_peer())
        print(TR("Nothing that was asked for in %s is left to undo. For a change made on Windows, "
                 "run wslcuda.exe undo.\n"),
              side_name());
    else
        print("%s\n", TR("There is nothing to undo."));
    if (options->json)
        print_json(runner_outcome((Steps){0}, options, false, (StrList){0}));
    return EXIT_DONE;
}

ExitCode command_undo(const Invocation *invocation)
{
    if (side_distro_peer && has_option(invocation, OPTION_DISTRO))
        return pass_to_distro(invocation);
    RunOptions options = invocation_run_options(invocation);
    bool only_lists = has_option(invocation, OPTION_LIST);
    JournalEntries entries = {0};
    RunOptions start = options;
    start.dry_run |= only_lists;
    /* Who skips a change does not want the rest of its undo. */
    start.job = has_option(invocation, OPTION_SKIP) ? NULL : options.job;
    Error error = runner_begin(&start);
    if (!error)
        error = history_list(&entries);
    if (error)
        return exit_with(error);
    if (only_lists)
        return list_journal(entries, options.json);

    const JournalEntry *entry = entry_to_undo(entries);
    if (!entry)
        return report_nothing_to_undo(&options);
    Change change;
    error = history_read(entry, &change);
    bool cannot_reach_it =
        side_distro_peer || !side_windows_peer() || side_windows_peer()->obstacle();
    if (!error && was_passed_on(&change) &&
        !(has_option(invocation, OPTION_SKIP) && cannot_reach_it))
        return pass_on_undo(invocation, entry, change.steps.items[0].path);
    if (has_option(invocation, OPTION_SKIP))
        return skip_entry(entry, error ? entry->path : change.command, &options);
    if (error)
        return exit_with(error_reworded(
            error, str_format(TR("%s To pass over it: wslcuda undo --skip"), error)));
    ExitCode code = undo_change(entry, &change, &options);
    /* One command of the other side's may have left several entries here. */
    bool has_more = code == EXIT_DONE && !options.dry_run && !options.json &&
                    !str_empty(os_variable(CHANGE_ID_VARIABLE)) && !history_list(&entries) &&
                    entry_to_undo(entries);
    return has_more ? command_undo(invocation) : code;
}
