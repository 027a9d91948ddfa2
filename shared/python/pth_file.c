#include "shared/python/pth_file.h"

#include "shared/base/json.h"
#include "shared/os/files.h"

#define HEADING "# wslcuda writes this file anew at each change, so put your own lines elsewhere.\n"

/* JSON of lists and texts is Python too, so one literal serves both readers. */
#define BEFORE_SETTINGS "import os; settings = "
#define AFTER_SETTINGS                                                                             \
    "; folders = list(filter(os.path.isdir, settings.pop('PATH')))"                                \
    "; list(map(getattr(os, 'add_dll_directory', str), folders))"                                  \
    "; path = folders + os.environ.get('PATH', '').split(os.pathsep)"                              \
    "; os.environ.update({name: value for name, value in settings.items()"                         \
    " if os.path.isdir(value) or not os.path.isabs(value)},"                                       \
    " PATH=os.pathsep.join(sorted(set(path), key=path.index)))\n"

const char *pth_text(StrList settings)
{
    json_t *object = json_object();
    json_t *folders = json_array();
    json_put(object, "PATH", folders);
    FOR_EACH (const char *, setting, settings) {
        json_t *value = json_text(str_behind(*setting, "="));
        if (str_starts(*setting, "PATH="))
            json_array_append(folders, value);
        else
            json_put(object, str_until(*setting, "="), value);
    }
    return str_format(HEADING BEFORE_SETTINGS "%s" AFTER_SETTINGS,
                      json_dumps(object, JSON_ENSURE_ASCII));
}

static bool add_setting(StrList *settings, const char *name, const json_t *value)
{
    if (json_is_string(value))
        strlist_add(settings, str_format("%s=%s", name, json_string_value(value)));
    return json_is_string(value);
}

Error pth_parse(const char *text, StrList *settings)
{
    *settings = (StrList){0};
    if (str_empty(text))
        return NULL;
    const char *literal = str_behind(text, "\n" BEFORE_SETTINGS);
    json_t *object = literal ? json_loads(literal, JSON_DISABLE_EOF_CHECK, NULL) : NULL;
    const json_t *folders = json_object_get(object, "PATH");
    StrList found = {0};
    bool is_sound = json_is_array(folders);
    for (size_t i = 0; i < json_array_size(folders); i++)
        is_sound &= add_setting(&found, "PATH", json_array_get(folders, i));
    const char *name = NULL;
    json_t *value = NULL;
    json_object_foreach(object, name, value)
    {
        is_sound &= value == folders || add_setting(&found, name, value);
    }
    if (!is_sound)
        return TR("It is not as wslcuda has written it.");
    *settings = found;
    return NULL;
}

StrList pth_settings(const char *site)
{
    StrList settings;
    pth_parse(file_text(path_join(site, PTH_FILE)), &settings);
    return settings;
}
