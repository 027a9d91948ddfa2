#include "installer/help/help.h"

#include "shared/checks/checks.h"
#include "shared/conf/keys.h"
#include "shared/plan/plan.h"
#include "shared/settings/settings.h"

/* Each catalogue's name and text in turn. */
extern const char *const embedded_locales[];

static void add(Slot *slot, const char *word, const char *description)
{
    FOR_EACH (const Candidate, known, slot->candidates)
        if (str_eq(known->word, word))
            return;
    *LIST_ADD(slot->candidates) = (Candidate){word, description};
}

static void add_words(Slot *slot, const char *words)
{
    StrList list = str_split(words, " |");
    FOR_EACH (const char *, word, list)
        add(slot, *word, "");
}

/* Good until the next slot is made. */
static Slot *slot_named(Slots *slots, const char *kind, const char *subject)
{
    const char *name = str_trim(str_format("%s %s", kind, subject));
    FOR_EACH (Slot, slot, *slots)
        if (str_eq(slot->name, name))
            return slot;
    Slot *slot = LIST_ADD(*slots);
    slot->name = name;
    return slot;
}

static void add_keys(Slot *slot, const char *ending)
{
    for (const ConfKey *key = conf_keys(CONF_WSLCONFIG); key->name; key++)
        add(slot, str_format("%s%s", conf_key_short(key->name), ending), "");
    StrList own = settings_names();
    FOR_EACH (const char *, name, own)
        add(slot, str_format("%s%s", *name, ending), "");
}

static void add_checks(Slot *slot, unsigned without_traits)
{
    for (const Check *check = all_checks(); check->id; check++)
        if (!(check->traits & without_traits))
            add(slot, check->id, check_title(check));
}

/* A placeholder means the same in an option and in a command. One in small letters is the very word
 * to type, or a choice of words. */
static void add_for_placeholder(Slot *slot, const char *placeholder)
{
    if (strlist_has(STRLIST("FILE", "PATH", "PROFILE"), placeholder))
        add(slot, "<file>", "");
    else if (str_eq(placeholder, "DIR"))
        add(slot, "<folder>", "");
    else if (str_eq(placeholder, "KEY") || str_eq(placeholder, "KEY=VALUE"))
        add_keys(slot, str_contains(placeholder, "=") ? "=" : "");
    else if (*placeholder >= 'a' && *placeholder <= 'z')
        add_words(slot, str_until(placeholder, "ABCDEFGHIJKLMNOPQRSTUVWXYZ"));
    else
        add(slot, "<none>", "");
}

static void add_values(Slot *slot, const Option *option)
{
    if (str_eq(option->name, "--os")) {
        for (const char *const *name = target_system_names; *name; name++)
            add(slot, *name, "");
    } else if (str_eq(option->name, "--lang")) {
        add(slot, "en", "");
        for (const char *const *catalogue = embedded_locales; *catalogue; catalogue += 2)
            add(slot, str_until(*catalogue, "."), "");
    } else if (str_eq(option->name, "--for")) {
        add_words(slot, "everyday training build");
    } else if (str_eq(option->name, "--format")) {
        add_words(slot, "markdown html json");
    } else if (str_eq(option->name, "--mirror")) {
        add_words(slot, "cn");
    } else {
        add_for_placeholder(slot, option->value);
    }
}

static void add_operands(Slot *slot, const Command *command, bool is_first)
{
    StrList placeholders = str_split(command->operands, "[]. ");
    if (placeholders.count == 0 || (command->run == command_explain && !is_first))
        add(slot, "<none>", "");
    else if (str_eq(placeholders.items[0], "CHECK"))
        add_checks(slot, command->run == command_explain ? 0 : CHECK_TRIAL);
    else if (str_starts(command->operands, "NAME[=VERSION]"))
        add_words(slot, str_join(wish_names(), " "));
    else if (str_eq(placeholders.items[0], "PART"))
        add_words(slot, "cuda cudnn nccl");
    else if (strlist_has(placeholders, "COMMAND"))
        add(slot, "<file>", "");
    else
        add_for_placeholder(slot, placeholders.items[is_first ? 0 : placeholders.count - 1]);
}

/* The parser says which options a command takes, since some go with every command. */
static bool takes_option(const Command *command, const Option *option)
{
    StrList words = str_split(command->name, " ");
    strlist_add(&words, option->value ? str_format("%s=en", option->name) : option->name);
    for (size_t i = 0; i < command->least_operands; i++)
        strlist_add(&words, "x");
    Invocation invocation;
    return !cli_parse(words, &invocation);
}

static void add_options(Slot *slot, const Command *command, bool with_version)
{
    for (size_t id = 0; id < OPTION_COUNT; id++)
        if (id == OPTION_VERSION ? with_version : takes_option(command, &all_options[id]))
            add(slot, all_options[id].name, all_options[id].help);
}

static void add_command(Slots *slots, const Command *command)
{
    const char *group = str_until(command->name, " ");
    const char *second = str_behind(command->name, " ");
    add(slot_named(slots, "first", ""), group, command->summary);
    if (second) {
        add(slot_named(slots, "first", group), second, command->summary);
        /* A group's first command is what its name alone means. */
        if (slot_named(slots, "options", group)->candidates.count == 0)
            add_options(slot_named(slots, "options", group), command, false);
    }
    add_options(slot_named(slots, "options", command->name), command, false);
    add_operands(slot_named(slots, "first", command->name), command, true);
    if (command->most_operands > 1)
        add_operands(slot_named(slots, "more", command->name), command, false);
}

Slots completion_slots(void)
{
    Slots slots = {0};
    add_options(slot_named(&slots, "options", ""), &all_commands[0], true);
    for (const Command *command = all_commands; command->name; command++)
        if (command->summary)
            add_command(&slots, command);
    for (const Option *option = all_options; option < all_options + OPTION_COUNT; option++) {
        if (option->value)
            add_values(slot_named(&slots, "value", option->name), option);
        if (option->value && option->short_name)
            add_values(slot_named(&slots, "value", option->short_name), option);
    }
    return slots;
}
