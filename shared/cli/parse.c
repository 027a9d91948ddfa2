#include "shared/cli/cli.h"

#include "shared/base/quote.h"

#include <string.h>

bool has_option(const Invocation *invocation, OptionId option)
{
    return invocation->values[option].count > 0;
}

const char *option_value(const Invocation *invocation, OptionId option)
{
    StrList values = invocation->values[option];
    return values.count > 0 ? values.items[values.count - 1] : NULL;
}

static Error unknown_option(const char *name)
{
    StrList names = {0};
    for (size_t i = 0; i < OPTION_COUNT; i++)
        strlist_add(&names, all_options[i].name);
    const char *nearest = str_nearest(name, names);
    if (nearest)
        return error_refused(
            str_format(TR("There is no option %s. Did you mean %s?"), name, nearest));
    return error_refused(str_format(TR("There is no option %s. See wslcuda --help."), name));
}

/* Takes the option at *index, and its value. */
static Error take_option(StrList words, size_t *index, Invocation *invocation)
{
    const char *word = words.items[*index];
    const char *equals = strchr(word, '=');
    const char *name = equals ? str_between(word, equals) : word;
    for (size_t id = 0; id < OPTION_COUNT; id++) {
        const Option *option = &all_options[id];
        if (!str_eq(name, option->name) && !str_eq(name, option->short_name))
            continue;
        const char *value = equals ? equals + 1 : NULL;
        if (value && !option->value)
            return error_refused(str_format(TR("%s takes no value."), name));
        if (!value && option->value && *index + 1 < words.count &&
            !str_starts(words.items[*index + 1], "--"))
            value = words.items[++*index];
        if (option->value && str_empty(value))
            return error_refused(
                str_format(TR("%s needs a value: %s %s"), name, option->name, option->value));
        strlist_add(&invocation->values[id], str_or(value, ""));
        return NULL;
    }
    return unknown_option(name);
}

const Command *command_named(const char *name)
{
    for (const Command *command = all_commands; command->name; command++)
        if (str_eq(command->name, name))
            return command;
    return NULL;
}

static Error unknown_command(const char *name)
{
    StrList names = {0};
    for (const Command *command = all_commands; command->name; command++)
        if (command->summary)
            strlist_add(&names, command->name);
    const char *nearest =
        str_or(str_nearest(name, names), str_nearest(str_format("config %s", name), names));
    if (nearest)
        return error_refused(
            str_format(TR("There is no command \"%s\". Did you mean \"%s\"?"), name, nearest));
    return error_refused(str_format(TR("There is no command \"%s\". The commands are: %s."), name,
                                    str_join(names, ", ")));
}

static Error take_command(StrList plain, Invocation *invocation)
{
    if (plain.count == 0) {
        bool only_asks =
            has_option(invocation, OPTION_HELP) || has_option(invocation, OPTION_VERSION);
        invocation->command = only_asks ? NULL : &all_commands[0];
        return NULL;
    }
    const char *name = plain.items[0];
    size_t used = 1;
    if (str_eq(name, "config") || str_eq(name, "cache")) {
        if (plain.count == 1 && has_option(invocation, OPTION_HELP))
            return NULL;
        const char *usual = str_eq(name, "config") ? "show" : "list";
        name = str_format("%s %s", name, plain.count > 1 ? plain.items[used++] : usual);
    }
    if (str_eq(name, "disk") && plain.count > 1)
        name = str_format("%s %s", name, plain.items[used++]);
    invocation->command = command_named(name);
    invocation->operands = strlist_from(plain.items + used, plain.count - used);
    return invocation->command ? NULL : unknown_command(name);
}

static Error check_usage(const Invocation *invocation)
{
    const Command *command = invocation->command;
    for (unsigned id = 0; id < OPTION_COUNT; id++)
        if (has_option(invocation, id) && !((command->options | COMMON_OPTIONS) & OPTION_BIT(id)))
            return error_refused(
                str_format(TR("%s does not go with \"%s\". See wslcuda %s --help."),
                           all_options[id].name, command->name, command->name));
    if (invocation->operands.count < command->least_operands)
        return error_refused(str_format(TR("Something is missing: wslcuda %s %s"), command->name,
                                        command->operands));
    if (invocation->operands.count > command->most_operands)
        return error_refused(str_format(TR("\"%s\" is one word too many. See wslcuda %s --help."),
                                        invocation->operands.items[command->most_operands],
                                        command->name));
    return NULL;
}

Error cli_parse(StrList words, Invocation *invocation)
{
    *invocation = (Invocation){0};
    StrList plain = {0};
    bool options_ended = false;
    for (size_t i = 0; i < words.count; i++) {
        const char *word = words.items[i];
        Error error = NULL;
        if (!options_ended && str_eq(word, "--"))
            options_ended = true;
        else if (!options_ended && word[0] == '-' && word[1])
            error = take_option(words, &i, invocation);
        else if (plain.count == 0 && (str_eq(word, "help") || str_eq(word, "/?")))
            strlist_add(&invocation->values[OPTION_HELP], "");
        else
            strlist_add(&plain, word);
        if (error)
            return error;
        /* The options of the command that `run` starts are not ours. */
        options_ended |= plain.count > 1 && str_eq(plain.items[0], "run");
    }
    Error error = take_command(plain, invocation);
    if (error || has_option(invocation, OPTION_HELP) || has_option(invocation, OPTION_VERSION))
        return error;
    return check_usage(invocation);
}

bool targets_windows(const Invocation *invocation)
{
    return str_eq_nocase(str_or(option_value(invocation, OPTION_OS), ""), "windows");
}

StrList invocation_words(const Invocation *invocation)
{
    StrList words = str_split(invocation->command->name, " ");
    for (size_t id = 0; id < OPTION_COUNT; id++) {
        FOR_EACH (const char *, value, invocation->values[id])
            strlist_add(&words, all_options[id].value
                                    ? str_format("%s=%s", all_options[id].name, *value)
                                    : all_options[id].name);
    }
    bool has_dash = false;
    FOR_EACH (const char *, operand, invocation->operands)
        has_dash |= **operand == '-';
    if (has_dash)
        strlist_add(&words, "--");
    strlist_extend(&words, invocation->operands);
    return words;
}

const char *invocation_text(const Invocation *invocation)
{
    StrList words = invocation_words(invocation);
    FOR_EACH (const char *, word, words)
        *word = str_eq(*word, "fix-here") ? "fix" : url_without_password(*word);
    return str_join(words, " ");
}

RunOptions invocation_run_options(const Invocation *invocation)
{
    Invocation bare = {.command = invocation->command, .operands = invocation->operands};
    return (RunOptions){.job = invocation_text(&bare),
                        .dry_run = has_option(invocation, OPTION_DRY_RUN),
                        .json = has_option(invocation, OPTION_JSON),
                        .consented = has_option(invocation, OPTION_YES),
                        .restart = has_option(invocation, OPTION_RESTART),
                        .allowed = invocation->values[OPTION_ALLOW]};
}
