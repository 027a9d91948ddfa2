#include "commands/pass_on.h"

#include "base/quote.h"
#include "os/console.h"
#include "os/files.h"
#include "side.h"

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

ExitCode pass_on_change(const Invocation *invocation)
{
    StrList words = invocation_words(invocation);
    RunOptions options = invocation_run_options(invocation);
    if (options.dry_run)
        return pass_on(words);
    if (!reaches_windows(words))
        return EXIT_INCOMPLETE;

    /* The entry comes first, because --restart ends this process before the command returns. */
    Change change = {.id = random_id(), .time = time_stamp(), .command = str_join(words, " ")};
    LIST_ADD(change.steps)->kind = STEP_PASSED_ON;
    JournalEntry entry;
    Error error = runner_begin(&options);
    if (!error)
        error = journal_add(side_state_folder(), &change, &entry);
    if (error)
        return exit_with(EXIT_INCOMPLETE, error);
    ExitCode code = side_windows_peer()->run(words, change.id);
    if (passed_on_change_is_gone(&entry) || code == EXIT_REFUSED)
        journal_discard(&entry);
    return code;
}

ExitCode pass_on_undo(const Invocation *invocation, const JournalEntry *entry)
{
    StrList words = invocation_words(invocation);
    if (!reaches_windows(words))
        return EXIT_INCOMPLETE;
    ExitCode code = side_windows_peer()->run(words, entry->id);
    Error error = code == EXIT_DONE && !has_option(invocation, OPTION_DRY_RUN)
                      ? journal_mark_undone(entry)
                      : NULL;
    return error ? exit_with(EXIT_INCOMPLETE, error) : code;
}
