/* A child process with a deadline. Start several, then finish each: they run side by side. */
#pragma once

#include "shared/os/os.h"

enum { POLL_INTERVAL_MS = 5 };

typedef struct {
    OsResult start;
    OsProcess *process; /* NULL if it did not start. */
    long long deadline;
    bool timed_out;
    OsProcessState state;
} Task;

Task task_start(const OsCommand *command, long long timeout_ms);

/* Returns whether the task is over. Past its deadline it is killed. */
bool task_poll(Task *task);

void task_finish(Task *task);

/* Runs it to its end with no deadline, for what may wait for the user or take hours. */
Task task_run(const OsCommand *command);

/* Ends the process if it still runs. */
void task_abandon(Task *task);

/* Whether it ended by itself, with exit code 0. */
bool task_succeeded(const Task *task);
