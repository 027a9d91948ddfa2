#include "shared/settings/settings.h"

#include "shared/base/ini_file.h"
#include "shared/base/unicode.h"
#include "shared/os/console.h"
#include "shared/os/files.h"

#include <string.h>

enum { SETTINGS_FORMAT = 1 };

#define FORMAT SETTINGS_PREFIX "format"

static const char *name_of(const IniEntry *entry)
{
    return str_format("%s.%s", entry->section, entry->key);
}

static bool is_named(const IniEntry *entry, const char *name)
{
    return str_eq(entry->section, "wslcuda") && str_eq_nocase(entry->key, str_behind(name, "."));
}

/* As in most INI files, the last line for a name wins. */
static const char *value_of(const IniFile *file, const char *name)
{
    const char *last = NULL;
    FOR_EACH (const IniEntry, entry, file->entries)
        if (is_named(entry, name))
            last = entry->value;
    return last;
}

static Error refusal(const IniFile *file)
{
    long long format = 0;
    if (str_to_number(value_of(file, FORMAT), &format) && format > SETTINGS_FORMAT)
        return str_format(TR("It has format %lld, which needs a newer wslcuda."), format);
    return file->error;
}

const char *settings_path(const char *home)
{
    return path_join(home, "settings.ini");
}

typedef enum { KIND_SECONDS, KIND_MIRROR, KIND_INDEX, KIND_FOLDER } Kind;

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
    {SETTINGS_PREFIX "torchIndex", offsetof(Settings, torch_index), KIND_INDEX, 0},
    {CONDA_CHANNEL_SETTING, offsetof(Settings, conda_channel), KIND_INDEX, 0},
    {SETTINGS_PREFIX "driverService", offsetof(Settings, driver_service), KIND_INDEX, 0},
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
    if (!str_take_number(&text, &number) ||
        !strlist_has(STRLIST("", "s"), str_trim(with_plain_blanks(str_lower(text)))) ||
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
    bool is_address = !str_empty(address) && !str_contains(text, " ");
    if (setting->kind == KIND_MIRROR && !str_eq_nocase(text, "cn") && !is_address)
        return TR("It must be cn, or an address that starts with https:// or http://.");
    /* It shows in advice, and so must be no secret. */
    if (setting->kind == KIND_INDEX && (!is_address || strpbrk(address, "@?#")))
        return TR("It must start with https:// or http://, and have no user or query. pip and uv "
                  "take a password from ~/.netrc.");
    if (setting->kind == KIND_FOLDER && *text != '/' && !path_is_windows_absolute(text))
        return TR("It must be a full path.");
    if (str_has_control(text) || str_contains(text, " ;"))
        return TR("It must not hold a control character, or a ; after a space.");
    *(const char **)member = text;
    return NULL;
}

Settings settings_parse(Bytes content)
{
    enum { MOST_PROBLEMS = 20 };
    Settings settings = {0};
    for (const Setting *setting = all_settings; setting->kind == KIND_SECONDS; setting++)
        read_value(setting, str_format("%d", setting->default_seconds), &settings);
    IniFile file = ini_file_parse(content);
    if (refusal(&file)) {
        strlist_add(&settings.problems, refusal(&file));
        return settings;
    }
    if (file.first_bad_line != 0)
        strlist_add(
            &settings.problems,
            str_format(TR("Line %d is neither a [section] nor key=value."), file.first_bad_line));
    FOR_EACH (const IniEntry, entry, file.entries) {
        const Setting *setting = setting_named(name_of(entry));
        Error error = setting ? saved_text_encoding_error(&file.saved, entry->value) : NULL;
        if (setting && !error)
            error = read_value(setting, entry->value, &settings);
        else if (!setting && !is_named(entry, FORMAT))
            error = TR("It is not a setting under [wslcuda] that this release knows.");
        if (error && settings.problems.count < MOST_PROBLEMS)
            strlist_add(&settings.problems,
                        str_format(TR("Line %d is ignored. %s"), entry->line, error));
        else if (error && settings.problems.count == MOST_PROBLEMS)
            strlist_add(&settings.problems, TR("More lines are ignored."));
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

PackageSources settings_sources(const Settings *settings)
{
    return (PackageSources){.in_china = str_eq_nocase(settings->mirror, "cn"),
                            .torch_index = settings->torch_index,
                            .conda_channel = settings->conda_channel};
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
    IniFile file = ini_file_parse(content);
    return value_of(&file, name);
}

/* Keeps the bytes of a file in an 8-bit encoding; UTF-16 comes out as UTF-8. */
static const char *editable_text(Bytes content)
{
    Encoding encoding = encoding_detect(content);
    return bytes_have_zero(content) || (encoding != ENCODING_PLAIN && encoding != ENCODING_UTF8_BOM)
               ? unicode_decode_file(content)
               : mem_copy(content.data, content.size);
}

static size_t line_length(const char *text)
{
    size_t length = strcspn(text, "\r\n");
    return length + (str_starts(text + length, "\r\n") ? 2 : text[length] != 0);
}

static void append(Buffer *text, const IniFile *file, const char *line, const char *line_break)
{
    size_t count = file->entries.count;
    bool ends_in_section = count > 0 && str_eq(file->entries.items[count - 1].section, "wslcuda") &&
                           file->entries.items[count - 1].section_line == file->last_section_line;
    if (text->size > 0 && !strchr("\r\n", text->data[text->size - 1]))
        buffer_add_text(text, line_break);
    if (!ends_in_section)
        buffer_add_text(
            text, str_format("[wslcuda]%sformat=%d%s", line_break, SETTINGS_FORMAT, line_break));
    buffer_add_text(text, line);
}

static bool keeps_others(const IniFile *before, const IniFile *after, const char *name)
{
    for (size_t i = 0; i < COUNT_OF(all_settings); i++) {
        const char *other = all_settings[i].name;
        if (!str_eq_nocase(other, name) && !str_eq(value_of(before, other), value_of(after, other)))
            return false;
    }
    return true;
}

Error settings_put(Bytes content, const char *name, const char *literal, Bytes *edited)
{
    IniFile file = ini_file_parse(content);
    if (refusal(&file))
        return refusal(&file);
    *edited = content;
    if (str_eq(value_of(&file, name), literal))
        return NULL;

    const char *text = editable_text(content);
    if (file.saved.is_legacy && literal && !str_is_ascii(literal))
        return saved_text_encoding_error(&file.saved, literal);
    const char *line_break = str_contains(text, "\r\n") ? "\r\n" : "\n";
    const char *new_line = literal ? str_format("%s=%s%s", str_after(name, SETTINGS_PREFIX),
                                                ini_file_literal(literal), line_break)
                                   : "";
    Buffer result = {0};
    size_t next = 0;
    for (int line = 1; *text; line++, text += line_length(text)) {
        bool has_entry = next < file.entries.count && file.entries.items[next].line == line;
        if (has_entry && is_named(&file.entries.items[next], name)) {
            buffer_add_text(&result, new_line);
            new_line = "";
        } else {
            buffer_add(&result, text, line_length(text));
        }
        next += has_entry;
    }
    if (*new_line)
        append(&result, &file, new_line, line_break);
    *edited = buffer_bytes(&result);
    IniFile after = ini_file_parse(*edited);
    return str_eq(value_of(&after, name), literal) && keeps_others(&file, &after, name)
               ? NULL
               : TR("It would not read back as it should. Change the setting in an editor.");
}
