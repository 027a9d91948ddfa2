#include "wsl/probe/blame.h"

#include "shared/checks/checks.h"
#include "shared/os/files.h"
#include "shared/os/home.h"
#include "shared/python/environment.h"
#include "wsl/shell/script.h"
#include "wsl/shell/sites.h"

/* Something that a line has put into a variable. */
typedef struct {
    const char *variable, *item;
    Origin *origin;
} Suspect;

typedef LIST(Suspect) Suspects;

static void add_all(Assignments *assignments, Assignments more)
{
    FOR_EACH (const Assignment, assignment, more)
        *LIST_ADD(*assignments) = *assignment;
}

static void add_by_reading(Assignments *assignments, StrList files, StrList variables)
{
    ScriptReading reading = {.variables = variables};
    FOR_EACH (const char *, file, files)
        script_read(&reading, *file);
    add_all(assignments, reading.assignments);
}

Assignments assignments_of_user(const DistroFacts *facts, const Login *login)
{
    const ShellFacts *shell = &facts->shell;
    Assignments assignments = {0};
    add_by_reading(&assignments, untraceable_files(shell->shell, user_home()), shell->variables);
    Trace trace = login ? terminal_trace(*login).trace : (Trace){0};
    add_all(&assignments, trace.assignments);
    /* A look runs no environment's scripts, unless the start-up files do so anyway. */
    StrList scripts = activation_files(&facts->python.environment);
    StrList not_run = {0};
    FOR_EACH (const char *, script, scripts)
        if (!trace_has_file(&trace, *script))
            strlist_add(&not_run, *script);
    add_by_reading(&assignments, not_run, shell->variables);
    return assignments;
}

static void suspect_library(Suspects *suspects, Library *library)
{
    FOR_EACH (LibraryFile, file, library->files) {
        if (file->route == ROUTE_LIBRARY_PATH)
            *LIST_ADD(*suspects) =
                (Suspect){"LD_LIBRARY_PATH", path_parent(file->path), &file->origin};
        else if (file->route == ROUTE_PRELOAD)
            *LIST_ADD(*suspects) = (Suspect){"LD_PRELOAD", file->path, &file->origin};
    }
}

static Suspects suspects_of(DistroFacts *facts)
{
    Suspects suspects = {0};
    PythonFacts *python = &facts->python;
    FOR_EACH (ToolkitPointer, pointer, facts->toolkits.pointers) {
        bool is_nvcc = str_eq(pointer->variable, "PATH");
        *LIST_ADD(suspects) =
            (Suspect){pointer->variable, is_nvcc ? path_parent(pointer->value) : pointer->value,
                      &pointer->origin};
    }
    FOR_EACH (Library, library, facts->loader.libraries)
        suspect_library(&suspects, library);
    /* A framework shares its list with its entry there. */
    FOR_EACH (ScannedPackage, package, python->scanned)
        FOR_EACH (Library, library, package->code.libraries)
            suspect_library(&suspects, library);
    FOR_EACH (PackageNeed, need, python->needs)
        suspect_library(&suspects, &need->library);
    FOR_EACH (CarriageReturn, each, facts->shell.carriage_returns)
        *LIST_ADD(suspects) = (Suspect){each->variable, each->item, &each->origin};
    return suspects;
}

/* The checks alone know what is a fault, and a finding that rests on a variable names it. */
static bool is_any_blamed(const DistroFacts *distro, Suspects suspects)
{
    Facts facts = {0};
    *LIST_ADD(facts.distros) =
        (DistroHalf){.name = "", .contact.freshness = FACTS_LIVE, .facts = *distro};
    Findings findings = checks_run(&facts);
    FOR_EACH (const Finding, finding, findings) {
        if (!is_problem(finding->status))
            continue;
        const char *text = str_format("%s %s", finding->summary, str_join(finding->details, " "));
        FOR_EACH (const Suspect, suspect, suspects)
            if (str_contains(text, suspect->variable))
                return true;
    }
    return false;
}

static void find_origins(const DistroFacts *facts, Suspects suspects, ShellSource source,
                         int timeout_seconds)
{
    Login login = login_of_user(true, timeout_seconds);
    bool may_ask = source != SHELL_NOT_AVAILABLE && !is_inside_question();
    Assignments assignments = assignments_of_user(facts, may_ask ? &login : NULL);
    FOR_EACH (const Suspect, suspect, suspects) {
        *suspect->origin = assignments_origin(assignments, suspect->variable, suspect->item);
        if (suspect->origin->file && str_starts(suspect->variable, "LD_") &&
            !str_contains(suspect->item, "\r"))
            suspect->origin->edit =
                sites_edit(assignments, suspect->variable, suspect->item, facts->shell.variables);
    }
}

void blame_lines(DistroFacts *facts, ShellSource source, int timeout_seconds)
{
    Suspects suspects = suspects_of(facts);
    if (suspects.count > 0 && is_any_blamed(facts, suspects))
        find_origins(facts, suspects, source, timeout_seconds);
}

void blame_lines_of_other_environments(DistroFacts *facts, ShellSource source, int timeout_seconds)
{
    Suspects suspects = {0};
    FOR_EACH (OtherEnvironment, other, facts->environments.probed)
        FOR_EACH (ScannedPackage, package, other->python.scanned)
            FOR_EACH (Library, library, package->code.libraries)
                suspect_library(&suspects, library);
    if (suspects.count > 0 && is_any_blamed(facts, suspects))
        find_origins(facts, suspects, source, timeout_seconds);
}

void blame_lines_of_libraries(const DistroFacts *facts, Libraries libraries, ShellSource source,
                              int timeout_seconds)
{
    Suspects suspects = {0};
    FOR_EACH (Library, library, libraries)
        suspect_library(&suspects, library);
    if (suspects.count > 0)
        find_origins(facts, suspects, source, timeout_seconds);
}
