#include "wsl/os/linux.h"

#include "shared/os/variables.h"
#include "wsl/os/mounts.h"

/* WSL appends dozens of Windows' own folders to PATH, and a look into one takes a millisecond. But
 * the user's environment or toolkit can lie on that drive too, as does Docker Desktop's script. */
static bool may_hold_linux_programs(const char *folder, bool follows_system)
{
    StrList words = STRLIST("cuda", "conda", "env", "docker");
    bool is_likely = !follows_system;
    FOR_EACH (const char *, word, words)
        is_likely |= str_contains(str_lower(folder), *word);
    return is_likely && str_ends(folder, "/bin");
}

const char *linux_search_path(StrList variables)
{
    Mounts mounts = mounts_now();
    StrList folders = str_split(variable_in(variables, "PATH"), ":");
    StrList kept = {0};
    FOR_EACH (const char *, folder, folders)
        if (!mounts_on_drive(mounts, *folder) ||
            may_hold_linux_programs(*folder, strlist_has(kept, "/usr/bin")))
            strlist_add_once(&kept, *folder);
    return str_join(kept, ":");
}
