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
