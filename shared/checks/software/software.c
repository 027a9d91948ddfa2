#include "shared/checks/software/software.h"

#include "shared/os/files.h"

Constraints subject_constraints(const Subject *subject)
{
    return constraints_measured(subject->host_is_live ? subject->host : NULL, subject->distro);
}

const char *gpu_blocker(const Subject *subject)
{
    static const char *const causes[] = {"host.windows", "host.driver", "distro.wsl2",
                                         "gpu.device",   "gpu.cuda",    "gpu.shadowing"};
    for (size_t i = 0; i < COUNT_OF(causes); i++)
        if (has_failed(subject, causes[i]))
            return causes[i];
    return NULL;
}

const char *verify_command(const Subject *subject)
{
    return half_is_windows(subject->half) ? "wslcuda verify --os windows" : "wslcuda verify";
}

const char *toolkit_text(const Toolkit *toolkit)
{
    return str_empty(toolkit->version)
               ? str_format(TR("CUDA of an unknown version in %s"), toolkit->root)
               : str_format(TR("CUDA %s in %s"), toolkit->version, toolkit->root);
}

const char *framework_text(const Subject *subject, const GpuPackage *descriptor)
{
    return str_trim(str_format("%s %s", descriptor->title,
                               python_framework(&subject->distro->python, descriptor)->version));
}

const char *origin_text(const Origin *origin)
{
    return str_empty(origin->file) ? NULL
                                   : str_format(TR("line %lld of %s"), origin->line, origin->file);
}

const char *library_file_text(const LibraryFile *file)
{
    static const char *const routes[] = {[ROUTE_PRELOAD] = "LD_PRELOAD",
                                         [ROUTE_LIBRARY_PATH] = "LD_LIBRARY_PATH",
                                         [ROUTE_CACHE] = "ldconfig",
                                         [ROUTE_SYSTEM] = NULL};
    const char *route = routes[file->route];
    if (file->route == ROUTE_LIBRARY_PATH && path_is_windows_absolute(str_or(file->path, "")))
        route = "PATH";
    StrList parts = {0};
    const char *origin = origin_text(&file->origin);
    if (!str_empty(file->package))
        strlist_add(&parts, str_format(TR("package %s"), file->package));
    if (route && origin)
        strlist_add(&parts, str_format(TR("through %s, from %s"), route, origin));
    else if (route)
        strlist_add(&parts, str_format(TR("through %s"), route));
    return parts.count > 0 ? str_format("%s (%s)", file->path, str_join(parts, "; ")) : file->path;
}

void note_resolution(Finding *finding, const Library *library)
{
    const LibraryFile *winner = library_winner(library);
    if (!winner)
        return;
    StrList shadowed = {0};
    FOR_EACH (const LibraryFile, file, library->files)
        if (file != winner)
            strlist_add(&shadowed, library_file_text(file));
    if (shadowed.count > 0)
        note(finding, TR("%s is %s. It shadows %s."), library->name, library_file_text(winner),
             str_join(shadowed, ", "));
    else
        note(finding, TR("%s is %s."), library->name, library_file_text(winner));
}

static Action unshadowing(const LibraryFile *file)
{
    if (file->route == ROUTE_CACHE)
        return (Action){.kind = ACTION_REPLACE_LINE,
                        .replacement = {.origin = file->origin, .then = STRLIST("ldconfig")}};
    if (file->route == ROUTE_PRELOAD)
        return (Action){.kind = ACTION_UNLIST, .unlist = {"LD_PRELOAD", file->path, file->origin}};
    return (Action){.kind = ACTION_UNLIST,
                    .unlist = {"LD_LIBRARY_PATH", path_parent(file->path), file->origin}};
}

void advise_to_unshadow(Finding *finding, const LibraryFile *file)
{
    const char *origin = origin_text(&file->origin);
    Action action = unshadowing(file);
    if (half_is_windows(finding->half)) {
        if (file->route == ROUTE_LIBRARY_PATH)
            advise(finding,
                   TR("Take %s off PATH, under \"Edit the system environment variables\", then "
                      "open a new terminal."),
                   path_parent(file->path));
        else
            advise(finding, TR("Move %s out of the way, or install again what it came with."),
                   file->path);
    } else if (file->route == ROUTE_CACHE && origin) {
        advise(finding, TR("Remove %s, then renew the loader's cache."), origin);
        advise_action(finding, action);
    } else if (file->route != ROUTE_PRELOAD && file->route != ROUTE_LIBRARY_PATH) {
        advise(finding, TR("Move %s out of the way, then renew the loader's cache."), file->path);
        advise_command(finding, IN_DISTRO, "sudo ldconfig");
    } else if (origin) {
        advise(finding, TR("Take %s off %s in %s, then open a new terminal."), action.unlist.item,
               action.unlist.variable, origin);
    } else {
        advise(finding,
               TR("Take %s off %s. No start-up file was seen to put it there, so a new "
                  "terminal may be enough."),
               action.unlist.item, action.unlist.variable);
    }
}

void offer_to_unshadow(Finding *finding, const LibraryFile *file)
{
    if (!str_empty(file->origin.file))
        offer(finding, unshadowing(file));
}

void propose_toolkit(const Subject *subject, Finding *finding, const Toolkit *toolkit)
{
    size_t namesakes = 0;
    size_t complete = 0;
    FOR_EACH (const Toolkit, other, subject->distro->toolkits.found) {
        namesakes += other->has_nvcc && str_eq(other->version, toolkit->version);
        complete += other->has_nvcc && !other->is_dependency;
    }
    propose(finding,
            (Action){.kind = ACTION_SELECT_TOOLKIT,
                     .is_a_choice = complete != 1,
                     .toolkit = {toolkit->root, namesakes == 1 ? toolkit->version : NULL}});
}

const char *new_environment_beside(const Environment *environment)
{
    return environment->kind == ENV_SYSTEM ? NULL : str_format("%s-gpu", environment->root);
}

void propose_apt_install(Finding *finding, const char *package)
{
    propose(finding, (Action){.kind = ACTION_APT_INSTALL, .apt_package = package});
}

void advise_newer_driver_or_else(const Subject *subject, Finding *finding, const char *driver)
{
    if (half_is_windows(subject->half)) {
        advise(finding,
               TR("Update the driver to %s or later: wslcuda driver gives the link. Or keep it:"),
               driver);
        return;
    }
    advise(
        finding,
        subject_constraints(subject).system == TARGET_LINUX
            ? TR("Update the driver to %s or later. Or keep it:")
            : TR("Update the driver on Windows (never inside WSL) to %s or later: wslcuda driver "
                 "gives the link. Or keep it:"),
        driver);
}
