#include "shared/base/requirement.h"

#include "shared/base/version.h"

#include <string.h>

const char *package_name_normalised(const char *name)
{
    return str_replace(str_replace(str_lower(name), "_", "-"), ".", "-");
}

Requirement requirement_parse(const char *text)
{
    const char *head = str_trim(str_until(text, ";"));
    const char *name = str_until(head, " \t[(<>=!~@");
    const char *rest = str_trim(head + strlen(name));
    if (*rest == '[')
        rest = str_or(str_behind(rest, "]"), "");
    return (Requirement){.name = package_name_normalised(name),
                         .specifier =
                             str_contains(rest, "@") ? "" : str_join(str_split(rest, " \t()"), ""),
                         .marker = str_trim(str_or(str_behind(text, ";"), ""))};
}

static bool is_compatible(const char *version, const char *bound)
{
    return version_agrees(version, bound, version_length(bound) - 1) &&
           version_compare(version, bound) >= 0;
}

static bool meets(const char *version, const char *clause)
{
    const char *bound = clause + strspn(clause, "<>=!~");
    const char *relation = str_between(clause, bound);
    int order = version_compare(version, bound);
    bool equal = str_ends(bound, ".*") ? version_is_of(version, bound) : order == 0;
    if (!version_is_valid(bound))
        return true;
    if (str_eq(relation, "~="))
        return is_compatible(version, bound);
    if (str_starts(relation, "=="))
        return equal;
    if (str_eq(relation, "!="))
        return !equal;
    if (*relation != '<' && *relation != '>')
        return true;
    return order == 0 ? relation[1] == '=' : (order < 0) == (*relation == '<');
}

bool version_satisfies(const char *version, const char *specifier)
{
    StrList clauses = str_split(specifier, ",");
    FOR_EACH (const char *, clause, clauses)
        if (!meets(version, str_trim(*clause)))
            return false;
    return true;
}

static const char *marker_variable(const char *name)
{
    static const char *const values[][2] = {
        {"sys_platform", "linux"},          {"platform_system", "Linux"},
        {"platform_machine", "x86_64"},     {"os_name", "posix"},
        {"implementation_name", "cpython"}, {"platform_python_implementation", "CPython"}};
    for (size_t i = 0; i < COUNT_OF(values); i++)
        if (str_eq(values[i][0], name))
            return values[i][1];
    return NULL;
}

static bool comparison_holds(const char *comparison, const char *python_version)
{
    const char *text = str_join(str_split(comparison, " \t\"'()"), "");
    const char *name = str_until(text, "<>=!~");
    const char *clause = text + strlen(name);
    if (str_eq(name, "python_version"))
        return version_is_valid(python_version) && meets(python_version, clause);
    const char *value = marker_variable(name);
    if (value && str_starts(clause, "=="))
        return str_eq(clause + 2, value);
    return value && str_starts(clause, "!=") && !str_eq(clause + 2, value);
}

bool marker_holds(const char *marker, const char *python_version)
{
    if (str_empty(marker))
        return true;
    /* Brackets around an "or" could change the order in which this reads it. */
    if (str_contains(marker, "(") && str_contains(marker, " or ") && str_contains(marker, " and "))
        return false;
    StrList choices = str_split(str_replace(marker, " or ", "|"), "|");
    FOR_EACH (const char *, choice, choices) {
        StrList comparisons = str_split(str_replace(*choice, " and ", "&"), "&");
        bool holds = true;
        FOR_EACH (const char *, comparison, comparisons)
            holds &= comparison_holds(*comparison, python_version);
        if (holds)
            return true;
    }
    return false;
}
