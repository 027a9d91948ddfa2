#include "wsl/os/space.h"

#include "shared/os/os.h"

#include <ftw.h>
#include <sys/statvfs.h>

long long root_used_bytes(void)
{
    struct statvfs root;
    return statvfs("/", &root) ? 0 : (long long)((root.f_blocks - root.f_bfree) * root.f_frsize);
}

/* nftw hands no context to its function. */
static struct {
    FolderSpace space;
    long long deadline;
} walk;

static int count_entry(const char *path, const struct stat *status, int kind, struct FTW *place)
{
    enum { BLOCK_SIZE = 512 };
    (void)path, (void)place;
    if (kind == FTW_NS || kind == FTW_DNR)
        walk.space.is_partial = true;
    else if (kind == FTW_F && status->st_nlink > 1)
        walk.space.linked_bytes += status->st_blocks * BLOCK_SIZE;
    else
        walk.space.bytes += status->st_blocks * BLOCK_SIZE;
    return os_monotonic_ms() > walk.deadline;
}

void add_folder_space(const char *folder, long long deadline, FolderSpace *space)
{
    enum { OPEN_FOLDERS = 32 };
    walk.space = *space;
    walk.deadline = deadline;
    if (nftw(folder, count_entry, OPEN_FOLDERS, FTW_PHYS | FTW_MOUNT) != 0)
        walk.space.is_partial = true;
    *space = walk.space;
}
