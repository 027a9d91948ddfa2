#include "shared/tensorflow_build/releases.h"

#include "shared/base/requirement.h"
#include "shared/base/version.h"
#include "shared/data/compilers.h"
#include "shared/data/tensorflow_source.h"

#define BEYOND_EVERY_RELEASE "999"

/* Moves on to the first row whose `last` is not before that version. The final row of each table
 * has none. */
#define FIND_ROW(row, version)                                                                     \
    while ((row)->last && !version_is_between(version, NULL, (row)->last))                         \
    (row)++

const char *tensorflow_tested_bazel(const char *version)
{
    const TensorflowBazel *row = tensorflow_bazels;
    FIND_ROW(row, version);
    return row->bazel;
}

StrList tensorflow_build_packages(const char *version)
{
    const TensorflowBuildNeeds *row = tensorflow_build_needs;
    FIND_ROW(row, version);
    return strlist_of(row->packages);
}

static const TensorflowPins *pins_of(const char *version)
{
    const TensorflowPins *row = tensorflow_pins;
    FIND_ROW(row, version);
    return row;
}

StrList tensorflow_wheel_pins(const char *version)
{
    return strlist_of(pins_of(version)->pins);
}

bool tensorflow_wheel_pins_are_unconfirmed(const char *version)
{
    return pins_of(version)->unconfirmed.pins;
}

const char *tensorflow_oldest_gcc(const char *version)
{
    const TensorflowGcc *row = tensorflow_gccs;
    FIND_ROW(row, version);
    return row->oldest_gcc;
}

bool pin_can_limit_python(const char *package)
{
    FOR_ROWS (PinnedWheel, wheel, pinned_wheels)
        if (str_eq(wheel->package, package))
            return true;
    return false;
}

const char *newest_python_for(const char *requirement)
{
    Requirement pin = requirement_parse(requirement);
    FOR_ROWS (PinnedWheel, wheel, pinned_wheels) {
        if (!str_eq(wheel->package, pin.name))
            continue;
        const char *version = wheel->version;
        const char *next_release =
            str_format("%lld.%lld.0", version_part(version, 0), version_part(version, 1) + 1);
        /* A pin that admits a release beyond the row is not limited by it. */
        if (version_satisfies(BEYOND_EVERY_RELEASE, pin.specifier) ||
            (version_satisfies(version, pin.specifier) &&
             version_satisfies(next_release, pin.specifier)))
            return NULL;
        if (version_satisfies(version, pin.specifier))
            return wheel->python;
    }
    return NULL;
}

const char *oldest_clang_for(int sm)
{
    const char *oldest = NULL;
    FOR_ROWS (ClangLimit, limit, clang_limits)
        if (limit->sm <= sm)
            oldest = limit->oldest_clang;
    return oldest;
}
