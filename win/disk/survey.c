#include "win/disk/survey.h"

#include "shared/checks/checks.h"
#include "shared/disk/compaction.h"
#include "shared/handshake/cache.h"
#include "shared/os/files.h"
#include "shared/probe/file.h"
#include "shared/side.h"
#include "win/change/disks.h"
#include "win/link/ask_distro.h"
#include "win/link/wsl_exe.h"
#include "win/os/win32.h"
#include "win/probe/probes.h"

#include <stdlib.h>

DiskFile measure_disk_file(const char *path)
{
    DiskFile file = {.path = path};
    DWORD attributes =
        str_empty(path) ? INVALID_FILE_ATTRIBUTES : GetFileAttributesW(to_wide(path));
    if (attributes == INVALID_FILE_ATTRIBUTES)
        return file;
    file.is_sparse = attributes & FILE_ATTRIBUTE_SPARSE_FILE;
    file.is_compressed = attributes & FILE_ATTRIBUTE_COMPRESSED;
    file.is_encrypted = attributes & FILE_ATTRIBUTE_ENCRYPTED;
    /* Only these two kinds take less than their length. */
    file.bytes = file.is_sparse || file.is_compressed ? file_size_on_drive(path) : file_size(path);
    file.volume = probe_volume(path_parent(path));
    return file;
}

DistroSpace space_from_outside(const Registration *distro)
{
    return (DistroSpace){.name = distro->name,
                         .is_wsl1 = distro->is_wsl1,
                         .is_internal = registration_is_internal(distro),
                         .file = measure_disk_file(distro->is_wsl1 ? NULL : distro->disk_path)};
}

/* from-windows gives the companion the variables of the user's terminal. */
static Error ask_by(const Registration *distro, const char *way, Task *task)
{
    StrList arguments = companion_arguments(distro, way);
    strlist_extend(&arguments, STRLIST("from-windows", "--", "measure-space"));
    OsCommand command;
    Error refusal = wsl_command(arguments, &command);
    if (refusal)
        return str_format(TR("wsl.exe was not run: %s."), refusal);
    if (side_home() && folder_exists(side_home()))
        command.environment =
            exchange_share_variable(command.environment, HOME_VARIABLE, side_home(), "/p");
    Settings settings = settings_load(side_home());
    long long seconds = settings.start_timeout + 2LL * settings.probe_timeout;
    *task = task_start(&command, seconds * 1000 + COUNTING_LIMIT_MS);
    return wsl_finish(task);
}

static Error ask_inside(const Registration *distro, InnerSpace *inner)
{
    Error first_error = NULL;
    StrList ways = companion_ways();
    FOR_EACH (const char *, way, ways) {
        Task task = {0};
        Error error = ask_by(distro, *way, &task);
        if (!error)
            return space_read_answer(&inner_space_schema, task.state.output, inner);
        first_error = str_or(first_error, error);
        if (task.timed_out)
            break;
    }
    return first_error;
}

static Error reason_not_to_ask(const HostFacts *host, const Registration *distro, bool may_start)
{
    if (compaction_is_running())
        return TR("Not asked during a compaction.");
    Contact contact = {.obstacle = obstacle_to_asking(host, distro)};
    if (contact.obstacle)
        return obstacle_text(&contact, false);
    if (distro->running == SEEN_YES || may_start)
        return NULL;
    return str_format(TR("It is not running. To look inside: wslcuda disk --distro %s"),
                      distro->name);
}

static void take_use_from_last_status(const Registration *distro, DistroSpace *space)
{
    Facts facts = {.host_contact.freshness = FACTS_LIVE};
    DistroHalf *half = LIST_ADD(facts.distros);
    *half = (DistroHalf){.name = distro->name, .guid = distro->guid};
    if (side_home())
        cache_fill(side_home(), &facts);
    space->inner = (InnerSpace){.used_bytes = half->facts.root_used_bytes};
    space->used_at = half->facts.root_used_bytes > 0 ? half->facts.taken_at : NULL;
}

static void look_inside(const HostFacts *host, const Registration *distro, bool may_start,
                        DistroSpace *space)
{
    space->not_asked = reason_not_to_ask(host, distro, may_start);
    Error error = space->not_asked ? NULL : ask_inside(distro, &space->inner);
    if (error)
        space->not_asked = str_format(TR("%s could not be examined. %s"), distro->name, error);
    if (space->not_asked)
        take_use_from_last_status(distro, space);
    /* Its root is the whole Windows drive. */
    if (distro->is_wsl1)
        space->inner.used_bytes = 0;
}

static int larger_first(const void *a, const void *b)
{
    long long first = ((const DistroSpace *)a)->file.bytes;
    long long second = ((const DistroSpace *)b)->file.bytes;
    return (first < second) - (first > second);
}

Error survey_space(const char *wanted, const char *caller, SpaceSurvey *survey)
{
    HostFacts host = {0};
    const Registration *chosen = NULL;
    probe_wsl_side(&host);
    Error error = choose_main_distro(host.distros, wanted, &chosen);
    if (error)
        return error;
    if (host.wsl.distros_listed == SEEN_UNKNOWN)
        return TR("The list of distros cannot be read. See wslcuda status.");
    if (host.distros.count > 0) {
        Task listing = wsl_start_listing();
        learn_who_runs(&host, &listing);
    }
    FOR_EACH (const Registration, distro, host.distros) {
        if (wanted && distro != chosen)
            continue;
        DistroSpace *space = LIST_ADD(survey->distros);
        *space = space_from_outside(distro);
        if (!space->is_internal && !str_eq_nocase(distro->name, caller))
            look_inside(&host, distro, distro == chosen && !caller, space);
    }
    if (survey->distros.count > 0)
        qsort(survey->distros.items, survey->distros.count, sizeof(DistroSpace), larger_first);
    const char *local_app_data = os_variable("LOCALAPPDATA");
    if (!wanted && !str_empty(local_app_data))
        survey->docker_data =
            measure_disk_file(path_join(local_app_data, "Docker\\wsl\\disk\\docker_data.vhdx"));
    survey->is_compacting = compaction_is_running();
    Compaction last = side_home() ? compaction_load(side_home()) : (Compaction){0};
    if (!wanted || str_eq_nocase(last.distro, wanted))
        survey->last_compaction = last;
    return NULL;
}
