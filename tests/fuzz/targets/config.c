/* .wslconfig, wsl.conf and settings.ini. */
#include "tests/fuzz/fuzz.h"

#include "shared/base/size.h"
#include "shared/conf/edit.h"
#include "shared/conf/harm.h"
#include "shared/conf/mend.h"
#include "shared/conf/problems.h"
#include "shared/conf/vm.h"
#include "shared/settings/settings.h"

static void require_in_order(const Conf *conf)
{
    size_t previous = conf->start;
    FOR_EACH (const ConfEntry, entry, conf->entries) {
        REQUIRE(previous <= entry->line_start && entry->line_start <= entry->name_start);
        REQUIRE(entry->name_start < entry->name_end && entry->name_end <= entry->value_start);
        REQUIRE(entry->value_start <= entry->value_end && entry->value_end <= entry->line_end);
        REQUIRE(entry->line_end <= conf->end);
        previous = entry->name_end;
    }
}

FUZZ_TARGET(config_read)
{
    for (int dialect = CONF_WSLCONFIG; dialect <= CONF_WSL_CONF; dialect++) {
        Conf conf = conf_parse(dialect, input);
        require_in_order(&conf);
        REQUIRE(conf_problems(&conf).count >= conf.faults.count);
        conf_harms(&conf, &(Machine){.memory_bytes = 32 * GIB, .processors = 8});
        VmSizes sizes = vm_sizes(&conf, 32 * GIB);
        REQUIRE(sizes.memory > 0 && sizes.memory <= 32 * GIB && sizes.swap >= 0);
    }
}

/* An edit may wake a line that a broken one had swallowed, which is for the gate to judge. */
static void require_others_kept(const Conf *before, const Conf *after, const ConfKey *edited)
{
    FOR_EACH (const ConfEntry, entry, before->entries) {
        if (entry->state != ENTRY_TAKEN || entry->key == edited)
            continue;
        const ConfEntry *staging = conf_setting(after, entry->name);
        REQUIRE(staging && conf_value_eq(entry->key, &entry->value, &staging->value));
    }
}

/* A key, a value as it is typed, and then the file. */
FUZZ_TARGET(config_edit)
{
    const char *name = take_line(&input);
    const char *typed = take_line(&input);
    ConfDialect dialect = conf_key_find(CONF_WSLCONFIG, name) ? CONF_WSLCONFIG : CONF_WSL_CONF;
    const ConfKey *key = conf_key_find(dialect, name);
    if (!key)
        return;
    Conf before = conf_parse(dialect, input);
    Bytes edited;
    if (!conf_unset(&before, key->name, &edited)) {
        Conf after = conf_parse(dialect, edited);
        REQUIRE(!conf_first_occurrence(&after, key->name));
        require_others_kept(&before, &after, key);
    }
    ConfValue value;
    if (conf_value_from_typed(dialect, key, typed, 32 * GIB, &value) ||
        conf_set(&before, key->name, conf_value_literal(&value), &edited))
        return;
    Conf after = conf_parse(dialect, edited);
    const ConfEntry *entry = conf_setting(&after, key->name);
    REQUIRE(entry && conf_value_eq(key, &entry->value, &value));
    REQUIRE(after.encoding == before.encoding);
    require_others_kept(&before, &after, key);
}

static size_t line_count(Bytes bytes)
{
    return str_split(str_replace(unicode_decode_file(bytes), "\uFEFF", ""), "\r\n\x1A").count;
}

/* The bits of the first byte choose the file and the options. */
FUZZ_TARGET(config_mend)
{
    unsigned choice = (unsigned char)*take_line(&input);
    ConfDialect dialect = choice & 1 ? CONF_WSL_CONF : CONF_WSLCONFIG;
    MendOptions options = {.may_guess = choice & 2, .for_old_wsl = choice & 4};
    Bytes mended;
    if (conf_mend(dialect, input, options, &mended))
        return;
    REQUIRE(bytes_eq(mended, input) || conf_would_mend(dialect, input, options));
    REQUIRE(bytes_eq(mended, input) || conf_parse(dialect, mended).is_readable);
    REQUIRE(line_count(mended) >= line_count(input) || bytes_find(input, 0, "\x1A") < input.size);
}

/* A value as it is typed, and then the file. */
FUZZ_TARGET(settings)
{
    const char *typed = take_line(&input);
    Settings before = settings_parse(input);
    REQUIRE(before.probe_timeout >= 1 && before.probe_timeout <= LONGEST_TIMEOUT);
    StrList names = settings_names();
    const char *name = names.items[bytes_of(typed).size % names.count];
    const char *literal = NULL;
    Bytes edited;
    if ((*typed && settings_literal(name, typed, &literal)) ||
        settings_put(input, name, literal, &edited))
        return;
    FOR_EACH (const char *, other, names)
        REQUIRE(str_eq(settings_get(edited, *other),
                       *other == name ? literal : settings_get(input, *other)));
}
