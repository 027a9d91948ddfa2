#include "shared/download/simple_index.h"

#include "shared/os/files.h"

#include <string.h>

enum { SHA256_DIGITS = 64 };

/* libcurl takes the dots out of a path. */
static const char *absolute(const char *link, const char *url)
{
    const char *host = str_or(str_behind(url, "://"), url);
    if (str_starts(link, "http://") || str_starts(link, "https://"))
        return link;
    if (str_starts(link, "//"))
        return str_format("%s:%s", str_until(url, ":"), link);
    if (*link == '/')
        return str_format("%s%s", str_between(url, host + strcspn(host, "/")), link);
    return str_format("%s%s", url, link);
}

static bool is_plain_name(const char *name)
{
    for (const char *c = name; *c; c++)
        if (!char_is_letter(*c) && !char_is_digit(*c) && !strchr("._+-", *c))
            return false;
    return char_is_letter(*name);
}

IndexFiles simple_index_parse(const char *page, const char *url)
{
    IndexFiles files = {0};
    StrList tags = str_split(page, "<");
    FOR_EACH (const char *, tag, tags) {
        const char *value = str_behind(*tag, "href=");
        if (str_empty(value) || !strchr("\"'", *value) || str_contains(*tag, "data-yanked"))
            continue;
        const char *link = str_replace(str_until(value + 1, "\"'"), "&amp;", "&");
        const char *digest = str_lower(str_or(str_behind(link, "#sha256="), ""));
        IndexFile file = {.name = str_replace(path_name(str_until(link, "?#")), "%2B", "+"),
                          .url = absolute(str_until(link, "#"), url)};
        if (strspn(digest, "0123456789abcdef") == SHA256_DIGITS)
            file.sha256 = mem_copy(digest, SHA256_DIGITS);
        if (is_plain_name(file.name))
            *LIST_ADD(files) = file;
    }
    return files;
}
