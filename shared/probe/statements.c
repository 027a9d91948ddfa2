#include "shared/probe/statements.h"

#include "shared/base/version.h"
#include "shared/compat/frameworks.h"
#include "shared/frameworks/python_text.h"
#include "shared/os/files.h"

#include <string.h>

static bool is_in_name(char c)
{
    return char_is_letter((unsigned char)c) || char_is_digit((unsigned char)c) || c == '_';
}

/* Returns where the key's value starts. */
static const char *behind_key(const char *text, const char *key)
{
    for (const char *found = strstr(text, key); found; found = strstr(found + 1, key)) {
        const char *rest = found + strlen(key);
        rest += strspn(rest, "'\" \t");
        if ((found == text || !is_in_name(found[-1])) && (*rest == ':' || *rest == '=') &&
            rest[1] != '=')
            return rest + 1 + strspn(rest + 1, " \t\r\n");
    }
    return NULL;
}

const char *stated_value(const char *text, Texts keys)
{
    FOR_EACH (const char *const, key, keys)
        text = text ? behind_key(text, *key) : NULL;
    if (!text)
        return NULL;
    const char *string = python_string(text);
    return string ? string : str_until(text, *text == '{' ? "}" : ",} \r\n");
}

const char *package_statement(const KnownPackage *known, const char *site, const char *tells)
{
    FOR_ROWS (BuildStatement, row, known->statements) {
        const char *value = str_eq(row->tells, tells)
                                ? stated_value(file_text(path_join(site, row->file)), row->keys)
                                : NULL;
        if (value)
            return value;
    }
    return NULL;
}

/* Takes 12.8 and 13.x, and the words by which Python and JSON say "none". */
static void take_cuda(DescribedPackage *package, const char *cuda)
{
    if (version_part(cuda, 0) > 0) {
        package->for_cuda = SEEN_YES;
        package->cuda = version_length(cuda) > 1 ? version_major_minor(cuda) : str_until(cuda, ".");
    } else if (strlist_has(STRLIST("False", "None", "null", "cpu"), cuda)) {
        package->for_cuda = SEEN_NO;
    }
}

static void take_label(DescribedPackage *package, const char *version)
{
    const char *label = str_behind(version, "+");
    if (label)
        take_cuda(package, str_or(cuda_of_build_label(label), str_eq(label, "cpu") ? label : ""));
}

void statements_read(DescribedPackage *package)
{
    const KnownPackage *known = described_known(package);
    const char *site = package->record.site;
    const char *prebuilt = package_statement(known, site, "prebuilt");
    package->is_prebuilt_in_part = str_contains(prebuilt, "True");
    if (prebuilt && !package->is_prebuilt_in_part)
        return;
    take_label(package, package->record.version);
    take_label(package, package_statement(known, site, "version"));
    const char *cuda = package_statement(known, site, "cuda");
    const char *number = package_statement(known, site, "cuda_number");
    long long digits;
    if (number && str_to_number(number, &digits))
        cuda = str_format("%lld.%lld", digits / 100, digits % 100);
    take_cuda(package, str_or(cuda, str_or(number, "")));
    const char *torch = package_statement(known, site, "torch");
    if (version_part(torch, 0) > 0)
        package->torch = version_major_minor(torch);
}
