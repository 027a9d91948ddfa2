#include "wsl/tensorflow_build/configure.h"

#include "shared/base/unicode.h"
#include "shared/os/console.h"
#include "shared/os/files.h"
#include "shared/os/task.h"
#include "shared/os/variables.h"
#include "shared/steps/runner.h"
#include "wsl/os/child.h"
#include "wsl/os/linux.h"

#include <string.h>

/* An empty line takes the default, for whatever is asked although its variable is set. */
static const char run_configure[] = "while echo; do :; done 2>/dev/null | bash ./configure";

/* The last line counts, as in Bazel. The value may be in quotes. */
static const char *value_in(const char *text, const char *name)
{
    const char *value = NULL;
    StrList lines = str_lines(text);
    FOR_EACH (const char *, line, lines) {
        const char *setting =
            str_or(str_behind(*line, "--action_env"), str_behind(*line, "--repo_env"));
        const char *rest =
            setting && **line != '#' ? str_after(setting + strspn(setting, " ="), name) : NULL;
        if ((rest = str_after(rest, "=")))
            value = *rest == '"' ? str_until(rest + 1, "\"") : str_until(rest, " \t");
    }
    return value;
}

/* 8.6 and compute_86 mean the same. */
static const char *plain_capabilities(const char *text)
{
    return str_replace(str_replace(str_replace(text, "compute_", ""), "sm_", ""), ".", "");
}

static bool means_the_same(const char *name, const char *written, const char *wanted)
{
    if (str_ends(name, "_CAPABILITIES"))
        return str_eq(plain_capabilities(written), plain_capabilities(wanted));
    return str_eq(written, wanted) || (*wanted == '/' && file_is_same(written, wanted));
}

/* Not every release writes the others. */
static bool is_always_written(const char *name)
{
    return str_ends(name, "_CAPABILITIES") ||
           strlist_has(STRLIST("PYTHON_BIN_PATH", "CUDA_TOOLKIT_PATH", "HERMETIC_CUDA_VERSION"),
                       name);
}

Error configuration_mismatch(const char *text, StrList confirmed)
{
    FOR_EACH (const char *, setting, confirmed) {
        const char *name = str_until(*setting, "=");
        const char *wanted = str_behind(*setting, "=");
        const char *written = value_in(text, name);
        if (!written && is_always_written(name))
            return str_format(TR("./configure has not set %s."), name);
        if (written && !means_the_same(name, written, wanted))
            return str_format(TR("./configure has set %s to %s, and not to %s."), name, written,
                              wanted);
    }
    return NULL;
}

static const char *result_text(const char *checkout)
{
    return str_or(file_text(path_join(checkout, CONFIGURE_RESULT)), "");
}

static const char *stamp_of(const BuildRecipe *recipe, StrList variables)
{
    const char *script = str_or(file_text(path_join(recipe->checkout, "configure.py")), "");
    return str_format("%s\n%s\n%08x %08x\n", str_join(recipe->variables, "\n"),
                      str_or(variable_in(variables, "LD_LIBRARY_PATH"), ""),
                      bytes_hash(bytes_of(script)),
                      bytes_hash(bytes_of(result_text(recipe->checkout))));
}

static const char *last_words(const char *said)
{
    enum { MOST = 300 };
    StrList lines = str_split(said, "\r\n");
    const char *last = lines.count > 0 ? str_trim(lines.items[lines.count - 1]) : "";
    return unicode_decode(bytes_of(str_format("%.*s", MOST, last)), ENCODING_PLAIN);
}

static Error run(const BuildRecipe *recipe, StrList variables, int timeout_seconds, const char *log)
{
    Task task = task_start(&(OsCommand){.argv = STRLIST("/bin/sh", "-c", run_configure),
                                        .folder = recipe->checkout,
                                        .environment = variables_as_changes(
                                            variables_with(variables, "PYTHONUNBUFFERED", "1"))},
                           timeout_seconds * 1000LL);
    /* A question that it repeats without end soon fills the limit. */
    while (!task_poll(&task) && task.state.output.size < OS_OUTPUT_LIMIT && !was_interrupted())
        os_idle(POLL_INTERVAL_MS);
    bool repeats = task.state.output.size >= OS_OUTPUT_LIMIT;
    task_abandon(&task);
    task_finish(&task);
    const char *output = str_or(task.state.output.data, "");
    const char *errors = str_or(task.state.errors.data, "");
    os_write_file(log, bytes_of(str_format("%s%s", output, errors)), OS_WRITE_QUICK);
    if (!task.process)
        return str_format(TR("%s cannot be started: %s."), "./configure", task.start.text);
    if (was_interrupted())
        return TR("Interrupted.");
    if (repeats)
        return str_format(TR("./configure asks the same question without end: %s"),
                          last_words(str_between(output, str_or(strrchr(output, '\n'), output))));
    if (task.timed_out)
        return str_format(
            TR("./configure did not end in %d s, the value of wslcuda.configureTimeout."),
            timeout_seconds);
    if (!task_succeeded(&task))
        return str_format(TR("./configure failed: %s"), last_words(str_or(errors, output)));
    return configuration_mismatch(result_text(recipe->checkout), recipe->confirmed);
}

/* Moves what ./configure wrote into the step, and puts the old file back for the runner to change.
 */
static Error capture(Step *step)
{
    Error error = file_state_read(step->path, &step->after);
    Step back = step_reversed(step);
    return error || !step_changes_something(step) ? error : step_write_file(&back);
}

ExitCode configure_checkout(const BuildRecipe *recipe, StrList variables, int timeout_seconds,
                            const char *command)
{
    const char *stamp = path_join(recipe->work, "configured");
    const char *log = path_join(recipe->work, "configure.log");
    if (str_eq(file_text(stamp), stamp_of(recipe, variables))) {
        print("%s\n", TR("The checkout is configured already."));
        return EXIT_DONE;
    }
    RunOptions options = {.consented = true};
    ChangeSet change_set = {.command = command};
    Error error = runner_begin(&options);
    StrList names = STRLIST(CONFIGURE_RESULT, ".bazelrc", "tools/python_bin_path.sh");
    FOR_EACH (const char *, name, names)
        error = error ? error
                      : step_begin(STEP_TEXT, path_join(recipe->checkout, *name),
                                   LIST_ADD(change_set.steps));
    if (error)
        return exit_with(error);
    error = run(recipe, variables, timeout_seconds, log);
    FOR_EACH (Step, step, change_set.steps)
        error = str_or(error, capture(step));
    if (error)
        return exit_with(str_format(TR("%s Its output is in %s."), error, log));
    ExitCode code = runner_run(&change_set, &options);
    if (code == EXIT_DONE)
        os_write_file(stamp, bytes_of(stamp_of(recipe, variables)), OS_WRITE_QUICK);
    return code;
}
