#include "shared/handshake/used_swap.h"

#include "shared/checks/subject.h"
#include "shared/os/files.h"

static const char *note_path(const char *home)
{
    return path_join(path_join(home, "facts"), "swap-file.txt");
}

const char *swap_file_identity(const char *path)
{
    OsFileInfo info;
    if (os_file_info(path, &info).code || info.index == 0)
        return NULL;
    return str_format("%llx-%llx", info.volume, info.index);
}

/* A VM that read this .wslconfig and has swap of WSL's holds that very file open. */
static bool vm_swaps_to_named_file(const Facts *facts)
{
    FOR_EACH (const DistroHalf, half, facts->distros) {
        if (!half_is_live_wsl2(half) || half->facts.uptime_seconds == 0 ||
            config_is_newer_than_vm(&facts->host, &half->facts))
            continue;
        FOR_EACH (const SwapArea, area, half->facts.swap.active)
            if (swap_is_from_wsl(area))
                return true;
    }
    return false;
}

void used_swap_note(const char *home, const Facts *facts)
{
    const SwapTarget *swap = &facts->host.machine.swap;
    if (!facts_live_host(facts) || swap->was_used || str_empty(swap->identity) ||
        !str_empty(swap->distro) || !vm_swaps_to_named_file(facts))
        return;
    /* A failure only leaves the file under suspicion. */
    if (home && !folder_make_all(path_parent(note_path(home))).code)
        os_write_file(note_path(home), bytes_of(swap->identity), OS_WRITE_QUICK);
}

bool used_swap_is(const char *home, const char *identity)
{
    return home && identity && str_eq(file_text(note_path(home)), identity);
}
