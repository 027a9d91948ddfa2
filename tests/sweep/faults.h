/* Decides which call to the system fails. The order is the file `fault` in the control folder:
 *
 *     KIND NUMBER COMMAND [SCOPE]
 *
 * Only processes whose first word is COMMAND obey it. Of their calls on paths that hold SCOPE, and
 * that KIND can befall, that of this NUMBER fails. Each of those calls adds a line to the file
 * `calls`, which starts with "!" if it failed. */
#pragma once

#include <stdbool.h>

typedef enum {
    NO_FAULT,
    IO_ERROR,  /* Of this call alone. */
    DISK_FULL, /* From this call on. */
    IN_USE,    /* This call's file, from now on. */
    KILLED,
} Fault;

/* What a call does. Any call can meet an I/O error. */
enum {
    LOOKS = 0,
    CHANGES =
        1, /* A kill before any other call leaves what a kill before the next of these does. */
    TAKES_SPACE = 2,
    TAKES_FILE = 4,
};

/* Does not return if the process is to be killed. A NULL path never fails. */
Fault fault_at(const char *call, const char *path, unsigned traits);

/* For a forked child, whose calls are not the program's. */
void faults_end(void);

/* Open files, so that a call on one has a path. Pipes and the terminal have none. */
void remember_file(long long file, const char *path);
const char *path_of_file(long long file);

/* A sweep has one writer, so no wait frees a file that is in use or claimed. The next wait after
 * such a refusal only moves the clock. */
void note_vain_wait(void);
bool skip_wait(int milliseconds);

/* Each system's calls.c provides these. */
extern const char control_folder[];
_Noreturn void die(void);
