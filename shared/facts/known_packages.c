#include "shared/facts/known_packages.h"

#include "shared/base/version.h"
#include "shared/os/files.h"

#include <string.h>

bool pattern_matches(const char *pattern, const char *text)
{
    const char *after_star = NULL, *retry = NULL;
    while (*text) {
        if (*pattern == '*') {
            after_star = ++pattern;
            retry = text;
        } else if (*pattern == *text) {
            pattern++;
            text++;
        } else if (after_star) {
            pattern = after_star;
            text = ++retry;
        } else {
            return false;
        }
    }
    return !pattern[strspn(pattern, "*")];
}

bool patterns_match(Texts patterns, const char *text)
{
    FOR_EACH (const char *const, pattern, patterns)
        if (pattern_matches(*pattern, text))
            return true;
    return false;
}

const KnownPackage *known_package_named(const char *name)
{
    FOR_ROWS (KnownPackage, known, known_packages)
        if (str_eq(known->name, name) || texts_have(known->aliases, name))
            return known;
    return NULL;
}

const KnownPackage *known_package_of(const char *distribution)
{
    if (str_empty(distribution))
        return NULL;
    FOR_ROWS (KnownPackage, known, known_packages)
        if (patterns_match(known->distributions, distribution) ||
            patterns_match(known->parts, distribution) ||
            str_eq(known->cpu_distribution, distribution))
            return known;
    return NULL;
}

const WindowsPackage *windows_package(const char *name)
{
    static const WindowsPackage none;
    FOR_ROWS (WindowsPackage, row, windows_packages)
        if (str_eq(row->name, name))
            return row;
    return &none;
}

const KnownPackage *known_package_in(const KnownPackage *known, const char *site)
{
    if (!known || !site || !path_is_windows_absolute(site))
        return known;
    const WindowsPackage *row = windows_package(known->name);
    KnownPackage *own = mem_copy(known, sizeof *known);
    own->binaries = row->binaries;
    own->optional_binaries = row->optional_binaries;
    own->per_cuda_binary = row->per_cuda_binary;
    own->gpu_build_sign = row->gpu_build_sign;
    own->unconfirmed.optional_binaries = row->unconfirmed.optional_binaries;
    return own;
}

const KnownTraits *known_trait_at(const KnownPackage *known, const char *version, size_t offset,
                                  size_t size)
{
    static const KnownTraits unset;
    FOR_ROWS (KnownTraits, row, known->traits)
        if (version_is_between(version, row->first, row->last) &&
            memcmp((const char *)row + offset, (const char *)&unset + offset, size) != 0)
            return row;
    return NULL;
}

const char *known_finds_cuda(const KnownPackage *known, const char *version)
{
    const KnownTraits *row = KNOWN_TRAIT(known, version, finds_cuda);
    return row ? row->finds_cuda : known->finds_cuda;
}

static const char *binary_of(const KnownPackage *known, long long major, long long minor)
{
    return str_replace(known->per_cuda_binary, "*", str_format("%lld%lld", major, minor));
}

const char *known_binary_for_cuda(const KnownPackage *known, const char *version, StrList files,
                                  const char *torch_cuda, const char *wanted)
{
    enum { MINORS = 10 };
    if (!str_empty(wanted))
        return str_replace(known->per_cuda_binary, "*", wanted);
    long long major = version_part(torch_cuda, 0), minor = version_part(torch_cuda, 1);
    if (KNOWN_TRAIT(known, version, takes_nearest_cuda) && minor < MINORS) {
        for (long long lower = minor; lower >= 0; lower--)
            if (strlist_has(files, binary_of(known, major, lower)))
                return binary_of(known, major, lower);
        for (long long higher = minor + 1; higher < MINORS; higher++)
            if (strlist_has(files, binary_of(known, major, higher)))
                return binary_of(known, major, higher);
    }
    return binary_of(known, major, minor);
}
