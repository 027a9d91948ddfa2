/* Archives are checked and unpacked by copies of this program, so that all go on side by side. */
#include "shared/download/digest.h"
#include "shared/download/unpacking.h"

#include <limits.h>

static Task start_worker(StrList words)
{
    OsCommand command = {.argv = os_self_command(), .is_worker = true};
    strlist_extend(&command.argv, words);
    return task_start(&command, LLONG_MAX / 2);
}

static const char *answer_of(const Task *task)
{
    return str_trim(str_or(task->state.output.data, ""));
}

Task digest_start(const char *file)
{
    return start_worker(STRLIST("take-digest", file));
}

const char *digest_of_task(const Task *task)
{
    return task_succeeded(task) ? answer_of(task) : NULL;
}

Error archives_lacking_tool(Archives archives)
{
    (void)archives;
    return NULL;
}

Task unpacking_start(const char *archive, const char *folder)
{
    return start_worker(STRLIST("unpack-zip", archive, folder));
}

UnpackingEnd unpacking_end(const Task *task)
{
    if (task_succeeded(task))
        return UNPACKED;
    long long end = 0;
    str_to_number(answer_of(task), &end);
    return end == UNPACKING_ESCAPES || end == UNPACKING_FILLS_DISK ? (UnpackingEnd)end
                                                                   : UNPACKING_FAILED;
}
