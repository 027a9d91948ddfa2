#include "wsl/tensorflow_build/bazel.h"

#include "shared/base/unicode.h"
#include "shared/os/console.h"
#include "shared/os/files.h"
#include "wsl/compile/failure.h"
#include "wsl/os/linux.h"

#include <errno.h>
#include <stdio.h>
#include <string.h>

enum {
    KEPT_LINES = 8,
    KEPT_LENGTH = 400,
    BAR_WIDTH = 20,
    ON_TERMINAL_MS = 500,
    IN_A_FILE_MS = 60000
};

typedef struct {
    FILE *log;
    long long began, shown_at;
    bool is_terminal;
    const KnownFailure *failure;
    char evidence[KEPT_LENGTH];
    char last_lines[KEPT_LINES][KEPT_LENGTH];
    size_t line_count;
} Watch;

/* Bazel writes 1,234. */
static bool take_count(const char **cursor, long long *count)
{
    enum { MOST_DIGITS = 9 };
    int digits = 0;
    for (*count = 0; char_is_digit(**cursor) || **cursor == ','; ++*cursor)
        if (**cursor != ',' && digits++ < MOST_DIGITS)
            *count = *count * 10 + (**cursor - '0');
    return digits > 0;
}

/* Reads "[1,234 / 20,000] Compiling ...", and returns whether it is such a line. */
static bool show_progress(Watch *watch, const char *line)
{
    long long done = 0;
    long long total = 0;
    line = str_after(line, "[");
    if (!line || !take_count(&line, &done) || !(line = str_after(line, " / ")) ||
        !take_count(&line, &total) || done > total || total == 0)
        return false;
    long long now = os_monotonic_ms();
    if (watch->shown_at &&
        now - watch->shown_at < (watch->is_terminal ? ON_TERMINAL_MS : IN_A_FILE_MS))
        return true;
    watch->shown_at = now;
    char text[KEPT_LENGTH];
    snprintf(text, sizeof text, TR("[%-*.*s] %lld of %lld steps, %lld min"), BAR_WIDTH,
             (int)(BAR_WIDTH * done / total), "####################", done, total,
             (now - watch->began) / 60000);
    os_write_stream(OS_STDERR, text);
    os_write_stream(OS_STDERR, watch->is_terminal ? "\x1b[K\r" : "\n");
    return true;
}

static void watch_line(const char *line, void *context)
{
    Watch *watch = context;
    fprintf(watch->log, "%s\n", line);
    fflush(watch->log);
    if (show_progress(watch, line))
        return;
    const KnownFailure *failure = watch->failure ? NULL : failure_in_line(line);
    if (failure) {
        watch->failure = failure;
        snprintf(watch->evidence, sizeof watch->evidence, "%s", line);
    }
    /* The lines of a failed command's own text would push its error out. */
    if (*line && !char_is_blank(*line))
        snprintf(watch->last_lines[watch->line_count++ % KEPT_LINES], KEPT_LENGTH, "%s", line);
}

static void quote_line(const char *line)
{
    print_error("  %s", unicode_decode(bytes_of(line), ENCODING_PLAIN));
}

static void explain(const Facts *facts, const Watch *watch, const ChildEnd *end, long long jobs)
{
    print_error("%s", TR("The build failed:"));
    if (watch->failure)
        quote_line(watch->evidence);
    for (size_t i = watch->line_count < KEPT_LINES ? 0 : watch->line_count - KEPT_LINES;
         !watch->failure && i < watch->line_count; i++)
        quote_line(watch->last_lines[i % KEPT_LINES]);
    if (watch->failure && watch->failure->explanation)
        print_error("%s", TR(watch->failure->explanation));
    else if (watch->failure || end->oom_kills > 0)
        explain_lack_of_memory(
            facts, end, jobs > 1 ? str_format("wslcuda build ... -- --jobs=%lld", jobs / 2) : NULL);
}

static bool run_watched(const Facts *facts, Child child, long long jobs, FILE *log)
{
    Watch *watch = mem_alloc(sizeof *watch);
    *watch =
        (Watch){.log = log, .began = os_monotonic_ms(), .is_terminal = os_is_terminal(OS_STDERR)};
    child.watch = watch_line;
    child.context = watch;
    ChildEnd end = child_run(&child);
    if (watch->is_terminal && watch->shown_at)
        os_write_stream(OS_STDERR, "\x1b[K");
    if (end.start.code)
        print_error(TR("%s cannot be started: %s."), child.argv.items[0], end.start.text);
    else if (end.was_interrupted)
        print_error("%s", TR("Interrupted."));
    else if (end.code || end.signal)
        explain(facts, watch, &end, jobs);
    return !end.start.code && !end.was_interrupted && !end.code && !end.signal;
}

/* Bazel's folder can hold the wheel of another Python too. */
static const char *wheel_in(const char *folder, const char *python)
{
    const char *tag = str_format("-cp%s-", str_replace(str_or(python, ""), ".", ""));
    const char *best = NULL;
    long long best_time = 0;
    StrList names = folder_names(folder);
    FOR_EACH (const char *, name, names) {
        OsFileInfo info;
        if (!str_ends(*name, ".whl") || (str_contains(*name, "-cp") && !str_contains(*name, tag)) ||
            os_file_info(path_join(folder, *name), &info).code || info.modified < best_time)
            continue;
        best = path_join(folder, *name);
        best_time = info.modified;
    }
    return best;
}

const char *build_wheel(const Facts *facts, const BuildRecipe *recipe, StrList variables,
                        long long jobs, const char *log)
{
    FILE *file = fopen(log, "we");
    if (!file) {
        print_error(TR("%s cannot be written: %s."), log, result_of_errno(errno).text);
        return NULL;
    }
    print(TR("Building. The log is %s\n"), log);
    Child child = {.argv = recipe->bazel, .variables = variables, .folder = recipe->checkout};
    bool has_worked = run_watched(facts, child, jobs, file);
    if (has_worked && recipe->packaging.count > 0) {
        os_remove_tree(recipe->wheel_folder);
        child.argv = recipe->packaging;
        has_worked = run_watched(facts, child, jobs, file);
    }
    fclose(file);
    const char *python = facts->distros.items[0].facts.python.environment.python_version;
    const char *wheel = has_worked ? wheel_in(recipe->wheel_folder, python) : NULL;
    if (has_worked && !wheel)
        print_error(TR("The build has left no wheel for Python %s in %s."), python,
                    recipe->wheel_folder);
    if (!wheel)
        print_error(TR("The same command goes on from Bazel's cache. The whole output is in %s."),
                    log);
    return wheel;
}
