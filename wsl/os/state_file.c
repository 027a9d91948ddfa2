#include "wsl/os/state_file.h"

#include "shared/os/files.h"
#include "shared/os/working_files.h"
#include "shared/side.h"
#include "wsl/os/linux.h"

#include <string.h>
#include <unistd.h>

const char *state_file(const char *name)
{
    return side_state_folder() ? path_join(side_state_folder(), name) : NULL;
}

static const char *nearest_existing(const char *path)
{
    while (strlen(path) > 1 && !file_exists(path))
        path = path_parent(path);
    return path;
}

void state_file_write(const char *name, const char *text)
{
    const char *path = state_file(name);
    struct stat status;
    /* Root may have kept a user's HOME, and would leave a folder that the user cannot journal in.
     */
    if (!path || stat(nearest_existing(path_parent(path)), &status) != 0 ||
        (geteuid() == 0 && status.st_uid != 0) || folder_make_all(path_parent(path)).code)
        return;
    os_write_file(path, bytes_of(text), OS_WRITE_QUICK);
    remove_old_temporaries_near(path);
}
