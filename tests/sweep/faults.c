#include "tests/sweep/faults.h"

#include "shared/base/size.h"
#include "shared/cli/cli.h"
#include "shared/os/files.h"

#include <stdio.h>

enum { LEAST_SKIP_MS = 1000 };

static Fault kind;
static long long target, calls_so_far, skipped_ms;
static const char *scope, *file_in_use;
static bool was_refused;

typedef struct {
    long long file;
    const char *path;
} OpenFile;

static LIST(OpenFile) open_files;

/* The C library's own calls are not wrapped. */
static FILE *control_file(const char *name, const char *mode)
{
    return fopen(path_join(control_folder, name), mode);
}

static StrList lines_of(const char *name)
{
    Buffer text = {0};
    FILE *file = control_file(name, "r");
    for (char chunk[4096]; file && fgets(chunk, sizeof chunk, file);)
        buffer_add_text(&text, chunk);
    if (file)
        fclose(file);
    return str_split(buffer_text(&text), "\r\n");
}

static void read_order(const char *command)
{
    static const char *const kinds[] = {"", "error", "full", "busy", "kill"};
    StrList words = str_split(str_join(lines_of("fault"), " "), " ");
    if (words.count < 3 || !str_eq(words.items[2], command))
        return;
    str_to_number(words.items[1], &target);
    scope = words.count > 3 ? words.items[3] : "";
    /* One command may start several such processes, one after another. */
    calls_so_far = (long long)lines_of("calls").count;
    for (size_t i = 0; i < COUNT_OF(kinds); i++)
        if (str_eq(words.items[0], kinds[i]))
            kind = (Fault)i;
}

void faults_end(void)
{
    kind = NO_FAULT;
}

static bool can_befall(const char *path, unsigned traits)
{
    static const unsigned needed[] = {
        [DISK_FULL] = TAKES_SPACE, [IN_USE] = TAKES_FILE, [KILLED] = CHANGES};
    return kind != NO_FAULT && path && (traits & needed[kind]) == needed[kind] &&
           !str_starts(path, "/proc/") && !str_starts(path, "/sys/") && !str_starts(path, "/dev/");
}

static bool is_due(const char *call, const char *path)
{
    if (calls_so_far >= target && target > 0)
        return kind == DISK_FULL || (kind == IN_USE && str_eq(path, file_in_use));
    if (*scope && !str_contains(path, scope))
        return false;
    bool is_target = ++calls_so_far == target;
    FILE *log = control_file("calls", "a");
    if (log) {
        fprintf(log, "%s%s %s\n", is_target ? "!" : "", call, path);
        fclose(log);
    }
    if (is_target)
        file_in_use = str_format("%s", path);
    return is_target;
}

Fault fault_at(const char *call, const char *path, unsigned traits)
{
    Fault fault = can_befall(path, traits) && is_due(call, path) ? kind : NO_FAULT;
    if (fault == KILLED)
        die();
    if (fault == IN_USE)
        note_vain_wait();
    return fault;
}

void remember_file(long long file, const char *path)
{
    OpenFile *slot = NULL;
    FOR_EACH (OpenFile, each, open_files)
        if (each->file == file)
            slot = each;
    slot = slot ? slot : LIST_ADD(open_files);
    *slot = (OpenFile){file, path ? str_format("%s", path) : NULL};
}

const char *path_of_file(long long file)
{
    FOR_EACH (const OpenFile, each, open_files)
        if (each->file == file)
            return each->path;
    return NULL;
}

void note_vain_wait(void)
{
    was_refused = true;
}

bool skip_wait(int milliseconds)
{
    bool skips = was_refused;
    skipped_ms += skips ? size_max(milliseconds, LEAST_SKIP_MS) : 0;
    was_refused = false;
    return skips;
}

__typeof__(cli_main) __real_cli_main, __wrap_cli_main;
ExitCode __wrap_cli_main(StrList words)
{
    read_order(words.count > 0 ? words.items[0] : "");
    return __real_cli_main(words);
}

__typeof__(os_idle) __real_os_idle, __wrap_os_idle;
void __wrap_os_idle(int milliseconds)
{
    if (!skip_wait(milliseconds))
        __real_os_idle(milliseconds);
}

__typeof__(os_monotonic_ms) __real_os_monotonic_ms, __wrap_os_monotonic_ms;
long long __wrap_os_monotonic_ms(void)
{
    return __real_os_monotonic_ms() + skipped_ms;
}
