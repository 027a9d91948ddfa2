#include "shared/os/task.h"

#include <limits.h>

Task task_start(const OsCommand *command, long long timeout_ms)
{
    Task task = {.deadline = os_monotonic_ms() + timeout_ms};
    task.start = os_start(command, &task.process);
    return task;
}

bool task_poll(Task *task)
{
    if (!task->process || task->timed_out)
        return true;
    task->state = os_poll(task->process);
    if (!task->state.ended && os_monotonic_ms() >= task->deadline) {
        os_kill(task->process);
        task->timed_out = true;
    }
    return task->state.ended || task->timed_out;
}

void task_finish(Task *task)
{
    while (!task_poll(task))
        os_idle(POLL_INTERVAL_MS);
}

Task task_run(const OsCommand *command)
{
    Task task = task_start(command, LLONG_MAX / 2);
    task_finish(&task);
    return task;
}

void task_abandon(Task *task)
{
    if (!task_poll(task))
        os_kill(task->process);
}

bool task_succeeded(const Task *task)
{
    return task->state.ended && !task->state.crashed && task->state.code == 0;
}
