#include "shared/probe/driver.h"

#include "shared/base/size.h"
#include "shared/base/unicode.h"
#include "shared/base/version.h"
#include "shared/os/files.h"

#include <string.h>

static DriverProbe start(const char *path, StrList argv, StrList environment, int timeout_seconds)
{
    DriverProbe probe = {.path = path, .timeout_seconds = timeout_seconds};
    /* A bare library name is for the loader to find. */
    OsFileInfo info;
    probe.is_missing =
        str_empty(path) || (*path_parent(path) && os_file_info(path, &info).code == OS_NOT_FOUND);
    if (!probe.is_missing)
        probe.task = task_start(&(OsCommand){.argv = argv, .environment = environment},
                                timeout_seconds * 1000LL);
    return probe;
}

/* Returns whether the process ended by itself; if not, the answer says what happened instead. */
static bool finish(DriverProbe *probe, DriverAnswer *answer)
{
    *answer = (DriverAnswer){.path = probe->path};
    Task *task = &probe->task;
    task_finish(task);
    if (probe->is_missing) {
        answer->outcome = RUN_MISSING;
    } else if (!task->process) {
        answer->outcome = RUN_NOT_STARTED;
        answer->message = task->start.text;
    } else if (task->timed_out) {
        answer->outcome = RUN_HUNG;
        answer->code = probe->timeout_seconds;
    } else if (task->state.crashed) {
        answer->outcome = RUN_CRASHED;
        answer->code = task->state.code;
    }
    return answer->outcome == RUN_NOT_TRIED;
}

static const char *first_line(const OsProcessState *state)
{
    enum { LONGEST = 200 };
    Bytes said = state->output.size > 0 ? state->output : state->errors;
    said = bytes_slice(said, 0, said.size < LONGEST ? said.size : LONGEST);
    StrList lines = str_split(unicode_decode(said, ENCODING_PLAIN), "\r\n");
    return lines.count > 0 ? str_trim(lines.items[0]) : "";
}

DriverProbe driver_probe_start(const char *api, const char *library, StrList environment,
                               int timeout_seconds)
{
    StrList argv = os_self_command();
    strlist_extend(&argv, STRLIST("ask-driver", api, library));
    return start(library, argv, environment, timeout_seconds);
}

DriverAnswer driver_probe_finish(DriverProbe *probe)
{
    DriverAnswer answer;
    if (!finish(probe, &answer))
        return answer;
    Bytes output = probe->task.state.output;
    size_t start = bytes_find(output, 0, DRIVER_ANSWER_MARK) + strlen(DRIVER_ANSWER_MARK);
    json_t *object = NULL;
    size_t end = bytes_find(output, start, "\n}\n");
    if (end == output.size || json_parse_object(bytes_slice(output, start, end + 2), &object) ||
        schema_read(&driver_answer_schema, object, &answer))
        return (DriverAnswer){
            .path = probe->path,
            .outcome = RUN_UNUSABLE,
            .message = str_or(first_line(&probe->task.state), TR("it ended the process"))};
    return answer;
}

DriverProbe smi_probe_start(const char *program, bool query, StrList environment,
                            int timeout_seconds)
{
    /* Only fields that every nvidia-smi knows: one unknown field fails the whole query. */
    StrList argv = STRLIST(program);
    if (query)
        strlist_extend(&argv, STRLIST("--query-gpu=driver_version,memory.total,name",
                                      "--format=csv,noheader,nounits"));
    return start(program, argv, environment, timeout_seconds);
}

bool smi_read_gpus(const char *output, DriverAnswer *answer)
{
    StrList lines = str_split(output, "\r\n");
    FOR_EACH (const char *, line, lines) {
        const char *memory = strchr(*line, ',');
        const char *name = memory ? strchr(memory + 1, ',') : NULL;
        if (!name || !version_is_valid(*line) || !*str_trim(name + 1) ||
            answer->gpus.count == DRIVER_MOST_GPUS)
            continue;
        long long mebibytes = version_part(str_trim(memory + 1), 0);
        answer->driver_version = str_trim(str_between(*line, memory));
        *LIST_ADD(answer->gpus) =
            (Gpu){.name = str_trim(name + 1),
                  .memory_bytes = mebibytes < MIB * KIB ? mebibytes * MIB : 0};
    }
    return answer->gpus.count > 0;
}

DriverAnswer smi_probe_finish(DriverProbe *probe, bool query)
{
    DriverAnswer answer;
    if (!finish(probe, &answer)) {
        if (answer.outcome == RUN_NOT_STARTED)
            answer.outcome = RUN_UNUSABLE;
        return answer;
    }
    const OsProcessState *state = &probe->task.state;
    answer.code = state->code;
    if (state->code != 0)
        answer.outcome = RUN_REFUSED;
    else if (query && !smi_read_gpus(unicode_decode(state->output, ENCODING_PLAIN), &answer))
        answer.outcome = RUN_UNUSABLE;
    else
        answer.outcome = RUN_WORKED;
    if (answer.outcome != RUN_WORKED)
        answer.message = str_or(first_line(state), TR("it printed nothing"));
    return answer;
}
