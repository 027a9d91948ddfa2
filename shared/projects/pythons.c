#include "shared/projects/pythons.h"

#include "shared/base/requirement.h"
#include "shared/base/version.h"
#include "shared/data/milestones.h"
#include "shared/install/tools_of_side.h"
#include "shared/os/files.h"
#include "shared/projects/ask.h"

static const char *python_numbered(long long minor)
{
    return str_format("%lld.%lld", version_part(NEWEST_PYTHON_TO_CHOOSE, 0), minor);
}

/* Newest first, and last the one that is too new to be chosen without need. */
StrList pythons_to_try(void)
{
    long long newest = version_part(NEWEST_PYTHON_TO_CHOOSE, 1);
    StrList versions = {0};
    for (long long minor = newest; minor >= version_part(LIKELY_OLDEST_PYTHON_OF_UV, 1); minor--)
        strlist_add(&versions, python_numbered(minor));
    strlist_add(&versions, python_numbered(newest + 1));
    return versions;
}

const char *python_meeting(const char *specifier)
{
    if (version_length(specifier) >= 2)
        return version_major_minor(specifier);
    StrList versions = pythons_to_try();
    /* A minor stands for its newest release, which meets ">=3.10.4". */
    FOR_EACH (const char *, version, versions)
        if (version_satisfies(*version, specifier) ||
            version_satisfies(str_format("%s.99", *version), specifier))
            return *version;
    return NULL;
}

Error scratch_python(const char *version, StrList packages, PackageTarget *target)
{
    target->root = scratch_path("python");
    target->python = python_of_new(target->root, true);
    os_remove_tree(target->root);
    StrList all = STRLIST(str_format("python=%s", version));
    strlist_extend(&all, packages);
    Answer answer;
    return ask_tool(conda_command(target, "create", all, (StrList){0}), (StrList){0}, &answer);
}
