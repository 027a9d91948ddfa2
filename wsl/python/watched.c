#include "wsl/python/watched.h"

#include "shared/os/files.h"
#include "wsl/os/linux.h"

#include <errno.h>
#include <stdlib.h>
#include <time.h>

/* Well above a tick of the clock by which the kernel stamps files. */
enum { SETTLING_MS = 50 };

static long long milliseconds(struct timespec time)
{
    return time.tv_sec * 1000LL + time.tv_nsec / 1000000;
}

/* The time of the last change is one that no program can set back. Gives 0 for an absent file. */
static long long add_state(Buffer *states, const char *path)
{
    struct stat status;
    if (stat(path, &status) != 0) {
        int error = errno;
        failed_look(LOOK_AT_NAME, path);
        buffer_add(states, &error, sizeof error);
        return 0;
    }
    const long long state[] = {(long long)status.st_ino, status.st_size, status.st_ctim.tv_sec,
                               status.st_ctim.tv_nsec};
    buffer_add(states, state, sizeof state);
    return milliseconds(status.st_ctim);
}

bool watch(Watched *watched, const char *path)
{
    struct timespec now;
    clock_gettime(CLOCK_REALTIME, &now);
    bool exists = file_exists(path);
    /* A folder's own time tells when a file comes. */
    if (strlist_has(watched->paths, path) ||
        (!exists && strlist_has(watched->paths, path_parent(path))))
        return exists;
    strlist_add(&watched->paths, path);
    watched->is_unsettled |=
        llabs(milliseconds(now) - add_state(&watched->states, path)) < SETTLING_MS;
    return exists || file_exists(path);
}

const char *watched_text(Watched *watched, const char *path)
{
    return watch(watched, path) ? file_text(path) : NULL;
}

long long watched_stamp(const Watched *watched)
{
    return bytes_hash(buffer_bytes(&watched->states));
}

long long stamp_of_paths(StrList paths)
{
    Watched now = {0};
    FOR_EACH (const char *, path, paths)
        add_state(&now.states, *path);
    return watched_stamp(&now);
}
