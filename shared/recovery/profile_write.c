#include "shared/recovery/profile.h"

#include "shared/base/ini_file.h"
#include "shared/base/unicode.h"
#include "shared/conf/harmless.h"
#include "shared/conf/parse.h"
#include "shared/recovery/addresses.h"
#include "shared/recovery/profile_values.h"

#include <string.h>

static bool is_harmless(const ConfEntry *entry)
{
    const char *text = entry->value.text;
    if (str_eq(entry->key->name, "boot.command"))
        return boot_command_is_harmless(text);
    if (str_eq(entry->key->name, "automount.options"))
        return mount_options_are_harmless(text);
    /* The rest of the texts are a name or a path. */
    text += strspn(text, "/");
    return entry->key->type != CONF_TEXT || !*text || is_plain_word(text, "-._/");
}

const char *wsl_conf_to_share(const char *text)
{
    Conf conf = conf_parse(CONF_WSL_CONF, bytes_of(text));
    Buffer result = {0};
    const char *section = NULL;
    FOR_EACH (const ConfEntry, entry, conf.entries) {
        if (entry->state != ENTRY_TAKEN)
            continue;
        const char *name = entry->key->name;
        if (!str_eq(section, str_until(name, "."))) {
            section = str_until(name, ".");
            buffer_add_text(&result, str_format("[%s]\n", section));
        }
        buffer_add_text(&result, is_harmless(entry) ? str_format("%s=%s\n", conf_key_word(name),
                                                                 conf_value_literal(&entry->value))
                                                    : str_format(PROFILE_WITHHELD "%s\n", name));
    }
    return buffer_text(&result);
}

static bool is_fit(const char *key, const char *value)
{
    return !str_empty(value) && !profile_value_problem(key, value);
}

static void put_line(Buffer *ini, const char *key, const char *value)
{
    buffer_add_text(ini, str_format("%s = %s\n", key, ini_file_literal(value)));
}

/* One odd package or folder must not cost the whole profile. */
static void put_gap(Buffer *ini, GapKind kind, const char *what)
{
    what = str_trim(unicode_visible(text_to_share(unicode_decode(bytes_of(what), ENCODING_PLAIN))));
    if (*what)
        put_line(ini, "gap", str_format("%s %s", gap_kind_names[kind], what));
}

static void put(Buffer *ini, const char *key, const char *value)
{
    if (str_empty(value))
        return;
    value = unicode_decode(bytes_of(value), ENCODING_PLAIN);
    if (str_eq(key, "apt") || is_fit(key, value))
        put_line(ini, key, value);
    else if (str_eq(key, "editable") || str_eq(key, "wheel"))
        put_gap(ini, GAP_UNFIT, value);
    else
        buffer_add_text(ini, str_format(LEFT_OUT_COMMENT "%s = %s\n", key, unicode_visible(value)));
}

static void put_pins(Buffer *ini, ProfileFiles *files, const char *tool, size_t number,
                     StrList pins)
{
    Buffer text = {0};
    FOR_EACH (const char *, pin, pins) {
        /* The companion that took the inventory may be of an older release. */
        const char *line = pin_to_share(*pin);
        if (!pin_from_line(line) || str_has_control(line)) {
            put_gap(ini, GAP_UNFIT, line);
            continue;
        }
        buffer_add_text(&text, line);
        buffer_add_char(&text, '\n');
    }
    if (text.size == 0)
        return;
    const char *name = str_format("%s-%zu.txt", tool, number);
    put(ini, tool, name);
    *LIST_ADD(*files) = (ProfileFile){name, buffer_text(&text)};
}

static bool is_fit_environment(const InventoryEnvironment *environment)
{
    return is_fit("folder", environment->folder) && is_fit("python", environment->python);
}

static void put_head(Buffer *ini, const Profile *profile)
{
    const Inventory *inventory = &profile->inventory;
    buffer_add_text(ini, str_format("# wslcuda restore brings this back.\n[profile]\nformat = %d\n",
                                    PROFILE_FORMAT));
    put(ini, "distro", profile->distro);
    put(ini, "release", inventory->release);
    put(ini, "user", inventory->user);
    put(ini, "home", inventory->home);
    put(ini, "memory", profile->memory);
    put(ini, "swap", profile->swap);
    StrList apt = {0};
    FOR_EACH (const char *, name, inventory->apt)
        if (is_fit("apt", *name))
            strlist_add(&apt, *name);
    put(ini, "apt", str_join(apt, " "));
    FOR_EACH (const InventoryGap, gap, inventory->gaps)
        put_gap(ini, gap->kind, gap->what);
    FOR_EACH (const InventoryEnvironment, environment, inventory->environments)
        if (!is_fit_environment(environment))
            put_gap(ini, GAP_UNFIT, inventory_environment_text(environment));
}

static void put_toolkit(Buffer *ini, size_t number, const InventoryToolkit *toolkit)
{
    buffer_add_text(ini, str_format("\n[toolkit %zu]\n", number));
    put(ini, "cuda", toolkit->cuda);
    put(ini, "cudnn", toolkit->cudnn);
    put(ini, "nccl", toolkit->nccl);
    put(ini, "folder", toolkit->folder);
    put(ini, "minimal", toolkit->is_minimal ? "yes" : NULL);
    put(ini, "active", toolkit->is_active ? "yes" : NULL);
    put(ini, "own", toolkit->is_own ? "yes" : NULL);
}

static void put_environment(Buffer *ini, ProfileFiles *files, size_t number,
                            const InventoryEnvironment *environment)
{
    buffer_add_text(ini, str_format("\n[environment %zu]\n", number));
    put(ini, "folder", environment->folder);
    put(ini, "kind", environment_kind_names[environment->kind]);
    put(ini, "manager", environment->manager ? project_manager_names[environment->manager] : NULL);
    put(ini, "project", environment->project);
    put(ini, "python", environment->python);
    put_pins(ini, files, "conda", number, environment->conda);
    put_pins(ini, files, "pip", number, environment->pip);
    FOR_EACH (const InventorySource, source, environment->sources)
        put(ini, "source", str_format("%s %s", source->package, pin_to_share(source->option)));
    FOR_EACH (const char *, line, environment->variable_indexes)
        put(ini, "variable", pin_to_share(*line));
    FOR_EACH (const InventoryWheel, wheel, environment->wheels)
        put(ini, "wheel", wheel->name);
    FOR_EACH (const InventoryEditable, editable, environment->editables)
        put(ini, "editable",
            str_format("%s%s%s %s", editable->name, str_empty(editable->version) ? "" : "==",
                       str_or(editable->version, ""), editable->folder));
    FOR_EACH (const char *, setting, environment->settings)
        put(ini, "setting", *setting);
    FOR_EACH (const InventoryGap, gap, environment->gaps)
        put_gap(ini, gap->kind, gap->what);
}

static void put_checkout(Buffer *ini, size_t number, const InventoryCheckout *checkout)
{
    buffer_add_text(ini, str_format("\n[checkout %zu]\n", number));
    put(ini, "folder", checkout->folder);
    put(ini, "remote", str_empty(checkout->remote) ? NULL : remote_to_share(checkout->remote));
    put(ini, "commit", checkout->commit);
    put(ini, "branch", checkout->branch);
}

ProfileFiles profile_render(const Profile *profile)
{
    const Inventory *inventory = &profile->inventory;
    ProfileFiles files = {0};
    Buffer ini = {0};
    put_head(&ini, profile);
    for (size_t i = 0; i < inventory->toolkits.count; i++)
        put_toolkit(&ini, i + 1, &inventory->toolkits.items[i]);
    for (size_t i = 0; i < inventory->environments.count; i++)
        if (is_fit_environment(&inventory->environments.items[i]))
            put_environment(&ini, &files, i + 1, &inventory->environments.items[i]);
    for (size_t i = 0; i < inventory->checkouts.count; i++)
        if (is_fit("folder", inventory->checkouts.items[i].folder))
            put_checkout(&ini, i + 1, &inventory->checkouts.items[i]);
    buffer_add_text(&ini, inventory->built_wheels.count > 0 ? "\n[built]\n" : "");
    FOR_EACH (const char *, name, inventory->built_wheels)
        put(&ini, "wheel", *name);
    buffer_add_text(&ini, "\n# Only to tell what has changed.\n[machine]\n");
    put(&ini, "gpu", profile->gpu);
    put(&ini, "driver", profile->driver);
    put(&ini, "wsl", profile->wsl);
    put(&ini, "kernel", profile->kernel);
    if (!str_empty(profile->wsl_conf))
        *LIST_ADD(files) = (ProfileFile){"wsl.conf", wsl_conf_to_share(profile->wsl_conf)};
    *LIST_ADD(files) = (ProfileFile){PROFILE_FILE, buffer_text(&ini)};
    return files;
}
