#include "shared/recovery/profile.h"

#include "shared/base/ini_file.h"
#include "shared/base/requirement.h"
#include "shared/conf/value.h"
#include "shared/os/files.h"
#include "shared/recovery/addresses.h"
#include "shared/recovery/profile_values.h"

enum { MOST_SECTIONS = 2000, MOST_PIN_LINES = 200000, MOST_PIN_MEGABYTES = 16 };

typedef struct {
    Profile *profile;
    StrList sections;
    int section_line;
    size_t pin_lines, pin_bytes; /* Of all its files of pins. */
} Reading;

static Error read_bytes(const char *path, Bytes *bytes)
{
    OsResult result = file_read(path, FILE_LIMIT, bytes);
    return cannot_read(path, result);
}

static Error refuse_if_mixed(const char *path, const SavedText *saved)
{
    return saved->is_mixed
               ? str_format(TR("%s is not text in any one encoding. Save it as UTF-8."), path)
               : NULL;
}

static Error read_text(const char *path, SavedText *saved)
{
    Bytes bytes = bytes_of("");
    Error error = read_bytes(path, &bytes);
    *saved = saved_text_decode(bytes);
    return error ? error : refuse_if_mixed(path, saved);
}

/* Format 1 has its gaps as comments. */
static void take_gap_of_comment(const char *line, InventoryGaps *gaps)
{
    if (str_has_control(line))
        return;
    if (str_starts(line, LEFT_OUT_COMMENT) && *str_after(line, LEFT_OUT_COMMENT))
        *LIST_ADD(*gaps) =
            (InventoryGap){GAP_UNFIT, text_to_share(str_after(line, LEFT_OUT_COMMENT))};
    else if (str_starts(line, "# ") && str_ends(line, " source tree, which is not on record."))
        *LIST_ADD(*gaps) = (InventoryGap){GAP_NO_SOURCE, str_until(line + 2, " ")};
}

static Error read_pins(Reading *reading, const char *name, StrList *pins, InventoryGaps *gaps)
{
    if (!is_plain_word(name, "-._ "))
        return TR("It must name a file beside the profile.");
    SavedText saved;
    Error error = read_text(path_join(reading->profile->folder, name), &saved);
    StrList lines = str_lines(saved.text);
    reading->pin_lines += lines.count;
    reading->pin_bytes += bytes_of(saved.text).size;
    if (reading->pin_lines > MOST_PIN_LINES || reading->pin_bytes >> 20 >= MOST_PIN_MEGABYTES)
        return str_format(TR("The files of pins have more than %d lines or %d MB in all."),
                          MOST_PIN_LINES, MOST_PIN_MEGABYTES);
    for (size_t i = 0; i < lines.count && !error; i++) {
        const char *pin = pin_from_line(lines.items[i]);
        if (!pin)
            return str_format(TR("Line %zu of %s is neither a pinned package nor an index."), i + 1,
                              name);
        if (*pin)
            strlist_add(pins, pin);
        else
            take_gap_of_comment(str_trim(lines.items[i]), gaps);
    }
    return error;
}

static Error take_text(const char *key, const char *value, const char **text)
{
    *text = value;
    return profile_value_problem(key, value);
}

static Error take_flag(const char *value, bool *flag)
{
    *flag = strlist_has_nocase(STRLIST("yes", "true", "on", "1"), value);
    return *flag || strlist_has_nocase(STRLIST("no", "false", "off", "0"), value)
               ? NULL
               : TR("It must be yes or no.");
}

static Error take_size(const char *key, const char *value, const char **size)
{
    ConfValue parsed;
    Error error = conf_value_from_typed(CONF_WSLCONFIG,
                                        conf_key_find(CONF_WSLCONFIG, str_format("wsl2.%s", key)),
                                        value, 0, &parsed);
    *size = error ? NULL : conf_value_literal(&parsed);
    return error;
}

static Error unknown_key(void)
{
    return TR("This section has no such key.");
}

/* Returns the place of the name, or -1. */
static int place_among(const char *const *names, const char *name)
{
    for (int i = 0; names[i]; i++)
        if (str_eq_nocase(name, names[i]))
            return i;
    return -1;
}

static const char *second_word(const char *value)
{
    return str_trim(str_or(str_behind(value, " "), ""));
}

static Error take_gap(const char *value, InventoryGaps *gaps)
{
    int kind = place_among(gap_kind_names, str_until(value, " "));
    *LIST_ADD(*gaps) = (InventoryGap){kind < 0 ? GAP_UNFIT : kind, second_word(value)};
    return profile_value_problem("gap", value);
}

static Error take_for_profile(Profile *profile, const char *key, const char *value)
{
    long long format = 0;
    if (str_eq(key, "format"))
        return str_to_number(value, &format) ? NULL : TR("It must be a number.");
    if (str_eq(key, "memory") || str_eq(key, "swap"))
        return take_size(key, value, str_eq(key, "swap") ? &profile->swap : &profile->memory);
    if (str_eq(key, "distro") || str_eq(key, "user"))
        return take_text(key, value,
                         str_eq(key, "user") ? &profile->inventory.user : &profile->distro);
    if (str_eq(key, "home"))
        return take_text(key, value, &profile->inventory.home);
    if (str_eq(key, "release"))
        return take_text(key, value, &profile->inventory.release);
    if (str_eq(key, "gap"))
        return take_gap(value, &profile->inventory.gaps);
    if (!str_eq(key, "apt"))
        return unknown_key();
    StrList names = str_split(with_plain_blanks(str_lower(value)), " ,");
    strlist_extend(&profile->inventory.apt, names);
    FOR_EACH (const char *, name, names)
        if (profile_value_problem(key, *name))
            return profile_value_problem(key, *name);
    return NULL;
}

static Error take_for_toolkit(InventoryToolkit *toolkit, const char *key, const char *value)
{
    if (str_eq(key, "cuda") || str_eq(key, "folder"))
        return take_text(key, value, str_eq(key, "cuda") ? &toolkit->cuda : &toolkit->folder);
    if (str_eq(key, "cudnn") || str_eq(key, "nccl"))
        return take_text(key, value, str_eq(key, "nccl") ? &toolkit->nccl : &toolkit->cudnn);
    if (str_eq(key, "minimal") || str_eq(key, "active"))
        return take_flag(value, str_eq(key, "active") ? &toolkit->is_active : &toolkit->is_minimal);
    return str_eq(key, "own") ? take_flag(value, &toolkit->is_own) : unknown_key();
}

static Error take_for_checkout(InventoryCheckout *checkout, const char *key, const char *value)
{
    if (str_eq(key, "folder"))
        return take_text(key, value, &checkout->folder);
    if (str_eq(key, "remote"))
        return take_text(key, value, &checkout->remote);
    if (str_eq(key, "commit"))
        return take_text(key, value, &checkout->commit);
    return str_eq(key, "branch") ? take_text(key, value, &checkout->branch) : unknown_key();
}

/* The keys that say where an environment's packages come from. */
static Error take_origin(InventoryEnvironment *environment, const char *key, const char *value)
{
    const char *name = package_name_normalised(str_until(value, "= "));
    if (str_eq(key, "gap"))
        return take_gap(value, &environment->gaps);
    if (str_eq(key, "editable"))
        *LIST_ADD(environment->editables) =
            (InventoryEditable){name, str_behind(str_until(value, " "), "=="), second_word(value)};
    else if (str_eq(key, "source"))
        *LIST_ADD(environment->sources) = (InventorySource){name, second_word(value)};
    else if (str_eq(key, "variable"))
        strlist_add(&environment->variable_indexes, value);
    else if (str_eq(key, "project"))
        environment->project = value;
    else
        return unknown_key();
    return profile_value_problem(key, value);
}

static Error take_manager(const char *value, ProjectManager *manager)
{
    int place = place_among(project_manager_names, value);
    *manager = place < 0 ? MANAGER_NONE : place;
    return place < 0 ? TR("It must be uv, Poetry or pixi.") : NULL;
}

static Error take_for_environment(Reading *reading, InventoryEnvironment *environment,
                                  const char *key, const char *value)
{
    if (str_eq(key, "python") || str_eq(key, "folder"))
        return take_text(key, value,
                         str_eq(key, "python") ? &environment->python : &environment->folder);
    if (str_eq(key, "pip") || str_eq(key, "conda"))
        return read_pins(reading, value,
                         str_eq(key, "pip") ? &environment->pip : &environment->conda,
                         &environment->gaps);
    if (str_eq(key, "wheel"))
        return take_text(key, value, &LIST_ADD(environment->wheels)->name);
    if (str_eq(key, "setting"))
        return take_text(key, value, LIST_ADD(environment->settings));
    if (str_eq(key, "manager"))
        return take_manager(value, &environment->manager);
    if (!str_eq(key, "kind"))
        return take_origin(environment, key, value);
    int kind = place_among(environment_kind_names, value);
    environment->kind = kind < 0 ? ENV_UNKNOWN : kind;
    return environment->kind ? NULL : TR("It must be venv, uv or conda.");
}

static Error take_for_machine(Profile *profile, const char *key, const char *value)
{
    const struct {
        const char *key, **value;
    } members[] = {{"gpu", &profile->gpu},
                   {"driver", &profile->driver},
                   {"wsl", &profile->wsl},
                   {"kernel", &profile->kernel}};
    for (size_t i = 0; i < COUNT_OF(members); i++)
        if (str_eq(key, members[i].key))
            *members[i].value = value;
    return NULL;
}

static Error begin_section(Reading *reading, const IniEntry *entry)
{
    Inventory *inventory = &reading->profile->inventory;
    if (strlist_has(reading->sections, entry->section))
        return str_format(TR("The section [%s] stands there twice."), entry->section);
    if (reading->sections.count == MOST_SECTIONS)
        return str_format(TR("A profile may have %d sections."), MOST_SECTIONS);
    strlist_add(&reading->sections, entry->section);
    reading->section_line = entry->section_line;
    if (str_eq(str_until(entry->section, " "), "toolkit"))
        *LIST_ADD(inventory->toolkits) = (InventoryToolkit){0};
    else if (str_eq(str_until(entry->section, " "), "environment"))
        *LIST_ADD(inventory->environments) = (InventoryEnvironment){0};
    else if (str_eq(str_until(entry->section, " "), "checkout"))
        *LIST_ADD(inventory->checkouts) = (InventoryCheckout){0};
    return NULL;
}

static Error take(Reading *reading, const SavedText *saved, const IniEntry *entry)
{
    Profile *profile = reading->profile;
    Inventory *inventory = &profile->inventory;
    const char *kind = str_until(entry->section, " ");
    Error error =
        entry->section_line == reading->section_line ? NULL : begin_section(reading, entry);
    if (!error && str_eq(entry->section, "machine"))
        return take_for_machine(profile, entry->key, entry->value);
    if (error || (error = saved_text_encoding_error(saved, entry->value)))
        return error;
    if (str_eq(entry->section, "profile"))
        return take_for_profile(profile, entry->key, entry->value);
    if (str_eq(entry->section, "built"))
        return str_eq(entry->key, "wheel")
                   ? take_text(entry->key, entry->value, LIST_ADD(inventory->built_wheels))
                   : unknown_key();
    if (str_eq(kind, "toolkit"))
        return take_for_toolkit(&inventory->toolkits.items[inventory->toolkits.count - 1],
                                entry->key, entry->value);
    if (str_eq(kind, "environment"))
        return take_for_environment(
            reading, &inventory->environments.items[inventory->environments.count - 1], entry->key,
            entry->value);
    if (str_eq(kind, "checkout"))
        return take_for_checkout(&inventory->checkouts.items[inventory->checkouts.count - 1],
                                 entry->key, entry->value);
    return TR("It stands in none of [profile], [toolkit], [environment], [checkout], [built] and "
              "[machine].");
}

/* Names the first line that is wrong. */
static Error take_all(const char *path, const IniFile *file, Profile *profile)
{
    Reading reading = {.profile = profile};
    int line = file->first_bad_line;
    Error error = line > 0 ? TR("It is neither [SECTION] nor KEY = VALUE.") : NULL;
    FOR_EACH (const IniEntry, entry, file->entries) {
        if (error && entry->line > line)
            break;
        Error problem = *entry->value ? take(&reading, &file->saved, entry) : NULL;
        if (problem) {
            error = str_format("%s: %s", entry->key, problem);
            line = entry->line;
        }
    }
    return error ? str_format(TR("Line %d of %s: %s"), line, path, error) : NULL;
}

static Error refusal(const IniFile *file)
{
    long long format = 0;
    FOR_EACH (const IniEntry, entry, file->entries)
        if (str_eq(entry->key, "format") && str_to_number(entry->value, &format) &&
            format > PROFILE_FORMAT)
            return str_format(TR("It has format %lld, which needs a newer wslcuda."), format);
    return file->error;
}

static Error what_is_lacking(const Inventory *inventory)
{
    FOR_EACH (const InventoryToolkit, toolkit, inventory->toolkits)
        if (!toolkit->cuda)
            return TR("A [toolkit] lacks its cuda.");
    FOR_EACH (const InventoryEnvironment, environment, inventory->environments)
        if (!environment->folder || !environment->python || !environment->kind)
            return TR("An [environment] lacks its folder, kind or python.");
    FOR_EACH (const InventoryCheckout, checkout, inventory->checkouts)
        if (!checkout->folder)
            return TR("A [checkout] lacks its folder.");
    return inventory_is_empty(inventory) ? TR("It holds no toolkit and no environment.") : NULL;
}

static Error read_wsl_conf(const char *path, Profile *profile)
{
    SavedText saved;
    Error error = read_text(path, &saved);
    profile->wsl_conf = saved.text;
    StrList lines = str_lines(saved.is_legacy ? saved.text : "");
    for (size_t i = 0; i < lines.count && !error; i++)
        if ((error = saved_text_encoding_error(&saved, str_until(lines.items[i], "#;"))))
            return str_format(TR("Line %d of %s: %s"), (int)i + 1, path, error);
    return error;
}

Error profile_read(const char *path, Profile *profile)
{
    *profile = (Profile){.folder = path_parent(path)};
    Bytes bytes = bytes_of("");
    Error error = read_bytes(path, &bytes);
    IniFile file = ini_file_parse(bytes);
    if (error || (error = refuse_if_mixed(path, &file.saved)))
        return error;
    /* Even a profile that is refused may tell whose it is. */
    error = take_all(path, &file, profile);
    if (error && !refusal(&file))
        return error;
    if ((error = str_or(refusal(&file), what_is_lacking(&profile->inventory))))
        return str_format("%s: %s", path, error);
    const char *wsl_conf = path_join(profile->folder, "wsl.conf");
    return file_exists(wsl_conf) ? read_wsl_conf(wsl_conf, profile) : NULL;
}
