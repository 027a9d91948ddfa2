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

/* The settings that WSL takes, which are all that a restore uses. */
static const char *wsl_conf_to_share(const char *text)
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

/* One odd package or folder must not cost the whole profile. */
static const char *left_out(const char *text)
{
    return str_format("# Left out, since restore would refuse it: %s", unicode_visible(text));
}

static bool is_fit(const char *key, const char *value)
{
    return !str_empty(value) && !profile_value_problem(key, value);
}

static void put(Buffer *ini, const char *key, const char *value)
{
    if (str_empty(value))
        return;
    value = unicode_decode(bytes_of(value), ENCODING_PLAIN);
    const char *line = str_format("%s = %s", key, ini_file_literal(value));
    bool is_taken = str_eq(key, "apt") || is_fit(key, value);
    buffer_add_text(ini, str_format("%s\n", is_taken ? line : left_out(line)));
}

static void put_pins(Buffer *ini, ProfileFiles *files, const char *tool, size_t number,
                     StrList pins)
{
    if (pins.count == 0)
        return;
    const char *name = str_format("%s-%zu.txt", tool, number);
    put(ini, tool, name);
    Buffer text = {0};
    FOR_EACH (const char *, pin, pins) {
        /* The companion that took the inventory may be of an older release. */
        const char *line = pin_to_share(*pin);
        buffer_add_text(&text,
                        pin_from_line(line) && !str_has_control(line) ? line : left_out(line));
        buffer_add_char(&text, '\n');
    }
    *LIST_ADD(*files) = (ProfileFile){name, buffer_text(&text)};
}

ProfileFiles profile_render(const Profile *profile)
{
    const Inventory *inventory = &profile->inventory;
    ProfileFiles files = {0};
    Buffer ini = {0};
    buffer_add_text(&ini,
                    str_format("# wslcuda restore brings this back.\n[profile]\nformat = %d\n",
                               PROFILE_FORMAT));
    put(&ini, "distro", profile->distro);
    put(&ini, "user", inventory->user);
    put(&ini, "memory", profile->memory);
    put(&ini, "swap", profile->swap);
    StrList apt = {0};
    FOR_EACH (const char *, name, inventory->apt)
        if (is_fit("apt", *name))
            strlist_add(&apt, *name);
    put(&ini, "apt", str_join(apt, " "));
    FOR_EACH (const InventoryToolkit, toolkit, inventory->toolkits) {
        buffer_add_text(&ini, str_format("\n[toolkit %zu]\n",
                                         (size_t)(toolkit - inventory->toolkits.items) + 1));
        put(&ini, "cuda", toolkit->cuda);
        put(&ini, "cudnn", toolkit->cudnn);
        put(&ini, "nccl", toolkit->nccl);
        put(&ini, "folder", toolkit->folder);
        put(&ini, "minimal", toolkit->is_minimal ? "yes" : NULL);
        put(&ini, "active", toolkit->is_active ? "yes" : NULL);
    }
    FOR_EACH (const InventoryEnvironment, environment, inventory->environments) {
        size_t number = (size_t)(environment - inventory->environments.items) + 1;
        if (!is_fit("folder", environment->folder) || !is_fit("python", environment->python)) {
            buffer_add_text(
                &ini, str_format("\n%s\n", left_out(inventory_environment_text(environment))));
            continue;
        }
        buffer_add_text(&ini, str_format("\n[environment %zu]\n", number));
        put(&ini, "folder", environment->folder);
        put(&ini, "kind", environment_kind_names[environment->kind]);
        put(&ini, "python", environment->python);
        put_pins(&ini, &files, "conda", number, environment->conda);
        put_pins(&ini, &files, "pip", number, environment->pip);
        FOR_EACH (const InventoryWheel, wheel, environment->wheels)
            put(&ini, "wheel", wheel->name);
        FOR_EACH (const char *, setting, environment->settings)
            put(&ini, "setting", *setting);
    }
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
