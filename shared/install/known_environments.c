#include "shared/install/known_environments.h"

#include "shared/os/home.h"
#include "shared/recovery/known_folders.h"
#include "shared/side.h"

Environments known_environments(const DistroFacts *distro)
{
    StrList folders = {0};
    if (!str_empty(distro->python.environment.root))
        strlist_add(&folders, distro->python.environment.root);
    FOR_EACH (const OtherEnvironment, other, distro->environments.probed)
        strlist_add(&folders, other->python.environment.root);
    FOR_EACH (const Environment, other, distro->python.others)
        strlist_add(&folders, other->root);
    /* Those are the distros'. */
    StrList on_record =
        side_home() && !side_is_windows ? known_folders(side_home()).folders : (StrList){0};
    FOR_EACH (const char *, folder, on_record)
        strlist_add(&folders, full_path_of_typed(*folder));
    Environments all = {0};
    StrList seen = {0};
    FOR_EACH (const char *, folder, folders) {
        Environment environment = environment_at(*folder);
        if (!environment.root || strlist_has(seen, environment.root))
            continue;
        strlist_add(&seen, environment.root);
        *LIST_ADD(all) = environment;
    }
    return all;
}
