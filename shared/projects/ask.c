#include "shared/projects/ask.h"

#include "shared/indexes/uv_indexes.h"
#include "shared/os/ctrl_c.h"
#include "shared/os/files.h"
#include "shared/os/task.h"
#include "shared/packages/own_side.h"
#include "shared/projects/own_side.h"
#include "shared/side.h"

#include <limits.h>

enum { ANSWER_LIMIT = 64 << 20, MOST_LINES_SHOWN = 30 };

static const char *scratch_folder(void)
{
    return path_join(side_state_folder(), "resolving");
}

Error scratch_open(void)
{
    scratch_close();
    return cannot_make(scratch_folder(), folder_make_all(scratch_folder()));
}

void scratch_close(void)
{
    os_remove_tree(scratch_folder());
}

const char *scratch_path(const char *name)
{
    return path_join(scratch_folder(), name);
}

Error scratch_write(const char *name, const char *text)
{
    const char *path = scratch_path(name);
    return cannot_write(path, os_write_file(path, bytes_of(text), OS_WRITE_QUICK));
}

static bool mentions(const char *said, StrList phrases)
{
    FOR_EACH (const char *, phrase, phrases)
        if (str_contains(said, *phrase))
            return true;
    return false;
}

static ExitCode code_of(const char *said)
{
    if (mentions(said, STRLIST("connection broken by", "Failed to fetch", "Download error",
                               "error sending request", "Could not fetch URL")))
        return EXIT_INCOMPLETE;
    if (mentions(said, STRLIST("Invalid requirement", "Could not open requirements file",
                               "no such option", "Couldn't parse requirement", "Unexpected '",
                               "Error parsing included file", "TOML parse error", "TOMLDecodeError",
                               "UnicodeDecodeError", "yaml-cpp", "YAML")))
        return EXIT_REFUSED;
    if (mentions(said, STRLIST("No matching distribution", "ResolutionImpossible", "require-hashes",
                               "different Python", "No solution found", "Could not solve",
                               "Cannot solve", "failed to solve", "conflicting URLs",
                               "doesn't have a source distribution or wheel", "Failed to build",
                               "not a supported wheel", "is incompatible with")))
        return EXIT_CHECK_FAILED;
    return EXIT_INCOMPLETE;
}

/* Of pip's traceback only the last line tells the cause. Its progress does not. */
static bool tells_cause(const char *line, bool *is_in_traceback)
{
    if (str_starts(line, "Traceback (most recent") || str_starts(line, "During handling"))
        *is_in_traceback = true;
    else if (*line && *line != ' ')
        *is_in_traceback = false;
    StrList progress = STRLIST("Collecting ", "Downloading ", "Using cached ", "Looking in ",
                               "Using CPython ", "Using Python ", "INFO: ", "[notice]", "info ");
    FOR_EACH (const char *, start, progress)
        if (str_starts(str_trim(line), *start))
            return false;
    return !*is_in_traceback && *str_trim(line);
}

Error tool_complaint(const char *said)
{
    enum { LONGEST_LINE = 1000 };
    StrList lines = str_lines(said);
    StrList shown = {0};
    bool is_in_traceback = false;
    FOR_EACH (const char *, line, lines)
        if (tells_cause(*line, &is_in_traceback))
            strlist_add(&shown, str_format("  %.*s", LONGEST_LINE, *line));
    if (shown.count > MOST_LINES_SHOWN)
        shown = (StrList){shown.items + shown.count - MOST_LINES_SHOWN, MOST_LINES_SHOWN};
    return error_with_code(code_of(said), str_or(str_join(shown, "\n"), TR("It gave no reason.")));
}

bool is_unmet_wish(Error error)
{
    return error_exit_code(error) == EXIT_CHECK_FAILED;
}

static Task run_until_ctrl_c(const OsCommand *command)
{
    ctrl_c_catch();
    Task task = task_start(command, LLONG_MAX / 2);
    while (!task_poll(&task)) {
        if (ctrl_c_was_pressed())
            task_abandon(&task);
        os_idle(POLL_INTERVAL_MS);
    }
    ctrl_c_release();
    return task;
}

Error ask_tool(StrList argv, StrList environment, Answer *answer)
{
    OsCommand command = {.argv = argv,
                         .environment =
                             STRLIST("VIRTUAL_ENV", "PYTHONPATH", "PYTHONNOUSERSITE=1",
                                     "NO_COLOR=1", "FORCE_COLOR", "CLICOLOR_FORCE", "UV_NO_WRAP=1",
                                     "PIP_NO_INPUT=1", "PYTHONIOENCODING=utf-8")};
    /* An answer can be longer than what is collected of a child, so it goes into a file. */
    const char *file = scratch_path("answer");
    bool is_in_file = side_redirect_output(&command, file);
    strlist_extend(&command.environment, environment);
    strlist_extend(&command.environment, uv_variables_for(argv));
    strlist_extend(&command.environment, side_variables_for(argv));
    Task task = run_until_ctrl_c(&command);
    *answer = (Answer){bytes_of(""), ""};
    if (ctrl_c_was_pressed())
        return TR("Interrupted.");
    if (!task.process)
        return str_format(TR("%s cannot be started: %s."), argv.items[0], task.start.text);
    answer->said = str_replace(str_or(task.state.errors.data, ""), "\r\n", "\n");
    answer->output = bytes_of(str_or(task.state.output.data, ""));
    Error error =
        is_in_file ? cannot_read(file, file_read(file, ANSWER_LIMIT, &answer->output)) : NULL;
    if (error || task_succeeded(&task))
        return error;
    return tool_complaint(str_format("%s\n%s", answer->said, answer->output.data));
}
