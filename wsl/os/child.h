/* A child that may run for hours, and that signals to wslcuda must reach. */
#pragma once

#include "shared/os/os.h"

/* Gets each line without its end, cut to a sensible length. It must not use the arena. */
typedef void LineWatcher(const char *line, void *context);

typedef struct {
    StrList argv;      /* The first word is sought on the PATH of `variables`. */
    StrList variables; /* All of them. */
    const char *folder;
    LineWatcher *watch; /* Takes its output and errors. NULL leaves it this terminal. */
    void *context;
} Child;

typedef struct {
    OsResult start;
    int code, signal;     /* The signal that ended it, or 0. */
    bool was_interrupted; /* A signal came that asks to stop. */
    long long oom_kills;  /* By the kernel meanwhile, of any process; -1 if that is not known. */
} ChildEnd;

ChildEnd child_run(const Child *child);

/* Runs the function in a process of its own, so that a lock that it takes ends with it. A signal
 * does not end that process: the function asks was_interrupted, and can tidy up. */
int in_own_process(int (*work)(void *), void *context);
bool was_interrupted(void);
