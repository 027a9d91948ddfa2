/* An environment's conda packages, and the channels that they came from. */
#include "wsl/recovery/environment_record.h"

#include "shared/base/index.h"
#include "shared/os/files.h"
#include "shared/recovery/addresses.h"

#include <string.h>

/* A package's record names its channel before the list of its files, which can be very long. */
enum { RECORD_START = 16000 };

/* Turns NAME-VERSION-BUILD into NAME=VERSION=BUILD. Only the name can hold a dash. */
static const char *conda_pin(const char *package)
{
    char *pin = mem_copy(package, strlen(package));
    for (int dashes = 0; dashes < 2; dashes++) {
        char *dash = strrchr(pin, '-');
        if (!dash)
            return NULL;
        *dash = '=';
    }
    return pin;
}

static const char *without_platform(const char *channel)
{
    channel = str_replace(str_replace(channel, "/linux-64", ""), "/noarch", "");
    return mem_copy(channel, strlen(channel) - str_ends(channel, "/"));
}

/* Its history has lines such as +conda-forge/linux-64::NAME-VERSION-BUILD. */
static Index lines_by_package(StrList history)
{
    Index index = {0};
    for (size_t i = 0; i < history.count; i++)
        if (*history.items[i] == '+' && str_contains(history.items[i], "::"))
            index_put(&index, strrchr(history.items[i], ':') + 1, i);
    return index;
}

static const char *channel_on_record(const char *meta, const char *package)
{
    const char *text = file_start(str_format("%s/%s.json", meta, package), RECORD_START);
    const char *value = str_behind(text, "\"channel\":");
    if (!value || value[strspn(value, " ")] != '"')
        return "";
    return without_platform(str_until(str_behind(value, "\""), "\""));
}

/* .condarc can send a short name anywhere, and the package's record has where it led. */
static const char *whole_channel(const char *name, const char *meta, const char *package)
{
    if (str_contains(name, "://") || strlist_has(STRLIST("conda-forge", "defaults"), name))
        return name;
    const char *address = channel_on_record(meta, package);
    return str_contains(address, "://") ? address : name;
}

static void add_channel(StrList *options, const char *channel)
{
    if (!*channel || str_eq(channel, "<unknown>"))
        return;
    channel = address_to_share(channel);
    if (!address_is_withheld(channel))
        channel = str_or(str_behind(channel, "conda.anaconda.org/"), channel);
    if (!str_ends(channel, "conda-forge"))
        strlist_add_once(options, str_format("--channel %s", channel));
}

void add_conda_pins(EnvironmentRecord *record, const char *root)
{
    const char *meta = path_join(root, "conda-meta");
    watch(&record->watched, meta);
    StrList history = str_lines(watched_text(&record->watched, path_join(meta, "history")));
    Index by_package = lines_by_package(history);
    StrList files = folder_names(meta);
    StrList channels = {0};
    StrList options = {0};
    FOR_EACH (const char *, file, files) {
        const char *package =
            str_ends(*file, ".json") ? mem_copy(*file, strlen(*file) - strlen(".json")) : "";
        const char *pin = conda_pin(package);
        if (!pin)
            continue;
        strlist_add(&record->listed.conda, pin);
        size_t place = index_find(&by_package, package);
        /* pixi keeps no history. */
        const char *line = place == INDEX_NONE ? NULL : history.items[place];
        const char *channel = line ? without_platform(str_between(line + 1, strrchr(line, ':') - 1))
                                   : channel_on_record(meta, package);
        if (strlist_has(channels, channel))
            continue;
        strlist_add(&channels, channel);
        add_channel(&options, whole_channel(channel, meta, package));
    }
    strlist_extend(&record->listed.conda, options);
}
