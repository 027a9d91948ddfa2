/* The list of an environment's saved packages, which may lie beside anybody's profile. */
#include "tests/fuzz/fuzz.h"

#include "shared/recovery/saved_list.h"

FUZZ_TARGET(saved_list)
{
    machine_add_file("/list.json", input);
    SavedList list;
    saved_list_read("/list.json", &list);
    FOR_EACH (const SavedPackage, package, list.packages)
        REQUIRE(*package->file != '/' && !str_contains(package->file, "..") &&
                !str_contains(package->channel, "\""));
}
