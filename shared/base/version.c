#include "shared/base/version.h"

#include "shared/base/str.h"

enum { MOST_PARTS = 4 };

bool version_is_valid(const char *version)
{
    long long first = 0;
    return version && str_take_number(&version, &first);
}

long long version_part(const char *version, int index)
{
    long long number = 0;
    version = str_or(version, "");
    for (int i = 0; i <= index; i++)
        if ((i > 0 && *version++ != '.') || !str_take_number(&version, &number))
            return 0;
    return number;
}

int version_compare(const char *a, const char *b)
{
    for (int i = 0; i < MOST_PARTS; i++)
        if (version_part(a, i) != version_part(b, i))
            return version_part(a, i) < version_part(b, i) ? -1 : 1;
    return 0;
}

int version_length(const char *version)
{
    int length = 0;
    long long number = 0;
    version = str_or(version, "");
    while ((length == 0 || *version++ == '.') && str_take_number(&version, &number))
        length++;
    return length;
}

/* Takes one number and its dot. After the last, each is 0. */
static long long take_part(const char **cursor)
{
    long long number = 0;
    *cursor = str_take_number(cursor, &number) && **cursor == '.' ? *cursor + 1 : "";
    return number;
}

bool version_agrees(const char *a, const char *b, int length)
{
    a = str_or(a, "");
    b = str_or(b, "");
    for (int i = 0; i < length; i++)
        if (take_part(&a) != take_part(&b))
            return false;
    return true;
}

bool version_is_of(const char *version, const char *release)
{
    return version_is_valid(version) && version_is_valid(release) &&
           version_agrees(version, release, version_length(release));
}

bool version_is_between(const char *version, const char *first, const char *last)
{
    return version_is_valid(version) && (!first || version_compare(version, first) >= 0) &&
           (!last || version_compare(version, last) <= 0 || version_is_of(version, last));
}

const char *version_major_minor(const char *version)
{
    return str_format("%lld.%lld", version_part(version, 0), version_part(version, 1));
}

const char *version_from_cuda_number(long long number)
{
    return str_format("%lld.%lld", number / 1000, number % 1000 / 10);
}
