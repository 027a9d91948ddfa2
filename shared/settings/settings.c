#include "settings/settings.h"

#include "base/unicode.h"
#include "os/console.h"
#include "os/files.h"

#include <ini.h>
#include <string.h>

enum { SETTINGS_FORMAT = 1 };

#define FORMAT SETTINGS_PREFIX "format"

typedef struct {
    const char *name, *value;
    int line;
} IniEntry;

typedef struct {
    LIST(IniEntry) entries;
    int first_bad_line;
} IniFile;

static int collect(void *file, const char *section, const char *name, const char *value, int line)
{
    *LIST_ADD(((IniFile *)file)->entries) =
        (IniEntry){str_format("%s.%s", str_trim(section), name), str_trim(value), line};
    return 1;
}

static IniFile read_ini(Bytes content)
{
    IniFile file = {0};
    file.first_bad_line = ini_parse_string(unicode_decode_file(content), collect, &file);
    return file;
}

/* As in most INI files, the last line for a name wins. */
static const IniEntry *find(const IniFile *file, const char *name)
{
    const IniEntry *last = NULL;
    FOR_EACH (const IniEntry, entry, file->entries)
        if (str_eq_nocase(entry->name, name))
            last = entry;
    return last;
}

static Error check_format(const IniFile *file)
{
    const IniEntry *entry = find(file, FORMAT);
    long long format = 0;
    if (entry && str_to_number(entry->value, &format) && format > SETTINGS_FORMAT)
        return str_format(TR("It has format %lld, which needs a newer wslcuda."), format);
    return NULL;
}

const char *settings_path(const char *home)
{
    return path_join(home, "settings.ini");
}

typedef enum { KIND_SECONDS, KIND_MIRROR, KIND_FOLDER } Kind;

typedef struct {
    const char *name;
    size_t offset;
    Kind kind;
    int default_seconds;
} Setting;

static const Setting all_settings[] = {
    {SETTINGS_PREFIX "probeTimeout", offsetof(Settings, probe_timeout), KIND_SECONDS, 8},
    {SETTINGS_PREFIX "startTimeout", offsetof(Settings, start_timeout), KIND_SECONDS, 90},
    {SETTINGS_PREFIX "verifyTimeout", offsetof(Settings, verify_timeout), KIND_SECONDS, 180},
    {SETTINGS_PREFIX "stallTimeout", offsetof(Settings, stall_timeout), KIND_SECONDS, 30},
    {SETTINGS_PREFIX "configureTimeout", offsetof(Settings, configure_timeout), KIND_SECONDS, 300},
    {MIRROR_SETTING, offsetof(Settings, mirror), KIND_MIRROR, 0},
    {CACHE_SETTING, offsetof(Settings, cache), KIND_FOLDER, 0},
};

static const Setting *setting_named(const char *name)
{
    for (size_t i = 0; i < COUNT_OF(all_settings); i++)
        if (str_eq_nocase(all_settings[i].name, name))
            return &all_settings[i];
    return NULL;
}

StrList settings_names(void)
{
    StrList names = {0};
    for (size_t i = 0; i < COUNT_OF(all_settings); i++)
        strlist_add(&names, all_settings[i].name);
    return names;
}

json_t *settings_value(const Settings *settings, const char *name)
{
    const Setting *setting = setting_named(name);
    const void *member = (const char *)settings + setting->offset;
    return setting->kind == KIND_SECONDS ? json_integer(*(const int *)member)
                                         : json_text_or_null(*(const char *const *)member);
}

static Error read_seconds(const char *text, int *seconds)
{
    long long number = 0;
    if (!str_take_number(&text, &number) || !strlist_has(STRLIST("", "s"), str_trim(text)) ||
        number < 1 || number > LONGEST_TIMEOUT)
        return str_format(TR("It must be a whole number of seconds, from 1 to %d."),
                          LONGEST_TIMEOUT);
    *seconds = (int)number;
    return NULL;
}

static Error read_value(const Setting *setting, const char *text, Settings *settings)
{
    void *member = (char *)settings + setting->offset;
    if (setting->kind == KIND_SECONDS)
        return read_seconds(text, member);
    const char *address = str_or(str_after(text, "https://"), str_after(text, "http://"));
    if (setting->kind == KIND_MIRROR && !str_eq_nocase(text, "cn") &&
        (str_empty(address) || str_contains(text, " ")))
        return TR("It must be cn, or an address that starts with https:// or http://.");
    if (setting->kind == KIND_FOLDER && *text != '/' && !path_is_windows_absolute(text))
        return TR("It must be a full path.");
    if (str_has_control(text) || str_contains(text, " ;"))
        return TR("It must not hold a control character, or a ; after a space.");
    *(const char **)member = text;
    return NULL;
}

Settings settings_parse(Bytes content)
{
    Settings settings = {0};
    for (const Setting *setting = all_settings; setting->kind == KIND_SECONDS; setting++)
        read_value(setting, str_format("%d", setting->default_seconds), &settings);
    IniFile file = read_ini(content);
    if (check_format(&file)) {
        strlist_add(&settings.problems, check_format(&file));
        return settings;
    }
    if (file.first_bad_line != 0)
        strlist_add(
            &settings.problems,
            str_format(TR("Line %d is neither a [section] nor key=value."), file.first_bad_line));
    FOR_EACH (const IniEntry, entry, file.entries) {
        Error error = NULL;
        if (setting_named(entry->name))
            error = read_value(setting_named(entry->name), entry->value, &settings);
        else if (!str_eq_nocase(entry->name, FORMAT))
            error = TR("It is not a setting under [wslcuda] that this release knows.");
        if (error)
            strlist_add(&settings.problems,
                        str_format(TR("Line %d is ignored. %s"), entry->line, error));
    }
    return settings;
}

Settings settings_load(const char *home)
{
    Bytes content = bytes_of("");
    OsResult result =
        home ? file_read(settings_path(home), FILE_LIMIT, &content) : os_result(OS_OK);
    Settings settings = settings_parse(content);
    if (result.code && result.code != OS_NOT_FOUND)
        strlist_add(&settings.problems, str_format(TR("It cannot be read: %s."), result.text));
    return settings;
}

Settings settings_load_and_tell(const char *home)
{
    Settings settings = settings_load(home);
    FOR_EACH (const char *, problem, settings.problems)
        print_error("%s: %s", settings_path(home), *problem);
    return settings;
}

Error settings_literal(const char *name, const char *typed, const char **literal)
{
    Settings settings = {0};
    Error error = read_value(setting_named(name), str_trim(typed), &settings);
    const json_t *value = settings_value(&settings, name);
    *literal = json_is_integer(value) ? str_format("%lld", (long long)json_integer_value(value))
                                      : json_string_value(value);
    return error;
}

const char *settings_get(Bytes content, const char *name)
{
    IniFile file = read_ini(content);
    const IniEntry *entry = find(&file, name);
    return entry ? entry->value : NULL;
}

/* Keeps the bytes of a file in an 8-bit encoding; UTF-16 comes out as UTF-8. */
static const char *editable_text(Bytes content)
{
    return bytes_have_zero(content) ? unicode_decode_file(content)
                                    : mem_copy(content.data, content.size);
}

static bool sets(const IniFile *file, int line, const char *name)
{
    FOR_EACH (const IniEntry, entry, file->entries)
        if (entry->line == line && str_eq_nocase(entry->name, name))
            return true;
    return false;
}

Error settings_put(Bytes content, const char *name, const char *literal, Bytes *edited)
{
    IniFile file = read_ini(content);
    if (check_format(&file))
        return check_format(&file);
    *edited = content;
    if (str_eq(settings_get(content, name), literal))
        return NULL;

    const char *text = editable_text(content);
    const char *line_break = str_contains(text, "\r\n") ? "\r\n" : "\n";
    const char *new_line =
        literal ? str_format("%s=%s%s", str_after(name, SETTINGS_PREFIX), literal, line_break) : "";
    Buffer result = {0};
    for (int line = 1; *text; line++) {
        size_t length = strcspn(text, "\n");
        length += text[length] == '\n';
        if (sets(&file, line, name)) {
            buffer_add_text(&result, new_line);
            new_line = "";
        } else {
            buffer_add(&result, text, length);
        }
        text += length;
    }
    if (*new_line) {
        bool ends_in_section =
            file.entries.count > 0 &&
            str_starts(str_lower(file.entries.items[file.entries.count - 1].name), SETTINGS_PREFIX);
        if (result.size > 0 && !str_ends(result.data, "\n"))
            buffer_add_text(&result, line_break);
        if (!ends_in_section)
            buffer_add_text(&result, str_format("[wslcuda]%sformat=%d%s", line_break,
                                                SETTINGS_FORMAT, line_break));
        buffer_add_text(&result, new_line);
    }
    *edited = buffer_bytes(&result);
    return str_eq(settings_get(*edited, name), literal)
               ? NULL
               : TR("A new line at its end would not stand under [wslcuda]. Add the setting in an "
                    "editor.");
}
