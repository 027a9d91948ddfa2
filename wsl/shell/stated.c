#include "wsl/shell/stated.h"

#include "shared/base/schema.h"
#include "shared/os/files.h"

#define SETTINGS_MARK "# wslcuda settings: "

enum { STATED_FORMAT = 1 };

typedef struct {
    StrList settings;
} Stated;

static const Schema stated_schema = SCHEMA(Stated, TEXTS_FIELD(Stated, settings));

Error stated_parse(const char *text, StrList *settings)
{
    Stated stated = {0};
    const char *json = str_behind(text, SETTINGS_MARK);
    Error error = json ? schema_parse_stored(&stated_schema, STATED_FORMAT,
                                             bytes_of(str_until(json, "\n")), &stated)
                       : NULL;
    *settings = error ? (StrList){0} : stated.settings;
    return error;
}

const char *stated_comment(StrList settings)
{
    StrList lines = str_split(
        json_render(schema_write_stored(&stated_schema, STATED_FORMAT, &(Stated){settings})), "\n");
    FOR_EACH (const char *, line, lines)
        *line = str_trim(*line);
    return str_format(SETTINGS_MARK "%s\n", str_join(lines, ""));
}

StrList stated_for_user(const char *home)
{
    StrList settings = {0};
    stated_parse(file_text(path_join(home, OWNED_FILE)), &settings);
    return settings;
}
