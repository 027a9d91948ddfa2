#include "shared/cli/pass_on.h"

#include "shared/base/quote.h"
#include "shared/handshake/peer.h"
#include "shared/os/console.h"
#include "shared/os/files.h"
#include "shared/os/home.h"
#include "shared/side.h"
#include "shared/steps/history.h"
#include "shared/steps/verdict.h"

static bool reaches_windows(StrList words)
{
    const WindowsPeer *windows = side_windows_peer();
    Error obstacle = windows ? windows->obstacle() : TR("This is plain Linux, not WSL.");
    if (!obstacle)
        return true;
    print_error(
        TR("This is a job for wslcuda.exe on Windows, which cannot be started from here. %s"),
        obstacle);
    print_error(TR("Run this in PowerShell: wslcuda.exe %s"), quote_all(words, quote_powershell));
    return false;
}

ExitCode pass_on(StrList words)
{
    return reaches_windows(words) ? side_windows_peer()->run(words, NULL) : EXIT_INCOMPLETE;
}

bool passed_on_change_is_gone(const JournalEntry *entry)
{
    const WindowsPeer *windows = side_windows_peer();
    const char *home = windows && !windows->obstacle() ? side_home() : NULL;
    return home && folder_exists(home) && !journal_holds(home, entry->id);
}

/* The entry comes first, because --restart ends this process before the command returns. */
static Error journal_passing(const Invocation *invocation, const char *distro, JournalEntry *entry)
{
    Change change = {
        .id = random_id(), .time = time_stamp(), .command = invocation_text(invocation)};
    *LIST_ADD(change.steps) = (Step){.kind = STEP_PASSED_ON, .path = distro};
    RunOptions options = invocation_run_options(invocation);
    Error error = runner_begin(&options);
    return error ? error : history_add(&change, entry);
}

ExitCode pass_on_change(const Invocation *invocation)
{
    StrList words = invocation_words(invocation);
    if (has_option(invocation, OPTION_DRY_RUN))
        return pass_on(words);
    if (!reaches_windows(words))
        return EXIT_INCOMPLETE;
    JournalEntry entry;
    Error error = journal_passing(invocation, NULL, &entry);
    if (error)
        return exit_with(error);
    runner_end();
    ExitCode code = side_windows_peer()->run(words, entry.id);
    if (passed_on_change_is_gone(&entry) || code == EXIT_REFUSED)
        history_discard(&entry);
    else
        verdict_note_change();
    return code;
}

static Error translate_for_windows(StrList *paths)
{
    StrList translated = {0};
    FOR_EACH (const char *, path, *paths) {
        const char *on_windows = *path;
        if (!path_is_windows_absolute(*path))
            on_windows = side_windows_peer()->translate_path(full_path_of_typed(*path));
        if (!on_windows)
            return error_refused(str_format(
                TR("%s is on no Windows drive, so Windows itself cannot use it."), *path));
        strlist_add(&translated, on_windows);
    }
    *paths = translated;
    return NULL;
}

ExitCode pass_for_windows_itself(const Invocation *invocation, bool changes)
{
    Invocation translated = *invocation;
    for (size_t id = 0; side_windows_peer() && id < OPTION_COUNT; id++) {
        Error error =
            all_options[id].is_path ? translate_for_windows(&translated.values[id]) : NULL;
        if (error)
            return exit_with(error);
    }
    return changes ? pass_on_change(&translated) : pass_on(invocation_words(&translated));
}

static StrList words_for_distro(Invocation invocation)
{
    invocation.values[OPTION_DISTRO] = (StrList){0};
    for (size_t id = 0; id < OPTION_COUNT; id++) {
        StrList values = {0};
        FOR_EACH (const char *, value, invocation.values[id])
            strlist_add(&values, all_options[id].is_path ? side_distro_peer->translate_path(*value)
                                                         : *value);
        invocation.values[id] = values;
    }
    if (str_eq(invocation.command->operands, "FILE"))
        invocation.operands =
            STRLIST(side_distro_peer->translate_path(invocation.operands.items[0]));
    return invocation_words(&invocation);
}

static ExitCode run_in_distro(const Invocation *invocation, bool changes)
{
    const char *wanted = option_value(invocation, OPTION_DISTRO);
    const char *distro = NULL;
    Error error = side_distro_peer->choose(wanted, &distro);
    if (error && !wanted && (invocation->command->options & WITH(OS)))
        error = error_reworded(error,
                               str_format(TR("%s For Windows itself, add --os windows."), error));
    if (error)
        return exit_with(error);
    JournalEntry entry = {0};
    if (changes && (error = journal_passing(invocation, distro, &entry)))
        return exit_with(error);
    ExitCode code = side_distro_peer->run(distro, words_for_distro(*invocation), entry.id);
    if (changes && os_remove_file(journal_receipt(side_home(), entry.id)).code == OS_NOT_FOUND)
        history_discard(&entry);
    else if (changes)
        verdict_note_change();
    return code;
}

ExitCode pass_to_distro(const Invocation *invocation)
{
    return run_in_distro(invocation, false);
}

ExitCode pass_change_to_distro(const Invocation *invocation)
{
    return run_in_distro(invocation, !has_option(invocation, OPTION_DRY_RUN));
}

ExitCode pass_on_undo(const Invocation *invocation, const JournalEntry *entry, const char *distro)
{
    Invocation here = *invocation;
    here.values[OPTION_DISTRO] = (StrList){0};
    StrList words = invocation_words(&here);
    if (!side_distro_peer && !reaches_windows(words))
        return EXIT_INCOMPLETE;
    if (!side_distro_peer)
        runner_end();
    ExitCode code = side_distro_peer ? side_distro_peer->run(distro, words, entry->id)
                                     : side_windows_peer()->run(words, entry->id);
    Error error = code == EXIT_DONE && !has_option(invocation, OPTION_DRY_RUN)
                      ? history_mark_undone(entry)
                      : NULL;
    return error ? exit_with(error) : code;
}
