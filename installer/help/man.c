#include "installer/help/help.h"

#include "shared/checks/checks.h"

/* Text that roff prints as it is, with minus signs and quotes that can be pasted. */
static const char *roff(const char *text)
{
    text = str_replace(text, "\\", "\\e");
    text = str_replace(text, "-", "\\-");
    text = str_replace(text, "'", "\\(aq");
    text = str_replace(text, "~", "\\(ti");
    return *text == '.' ? str_format("\\&%s", text) : text;
}

static void add_entry(StrList *lines, const char *name, const char *placeholder, const char *text)
{
    strlist_add(lines, ".TP");
    strlist_add(lines, str_empty(placeholder)
                           ? str_format("\\fB%s\\fR", roff(name))
                           : str_format("\\fB%s\\fR \\fI%s\\fR", roff(name), roff(placeholder)));
    strlist_add(lines, roff(text));
}

static const char *commands_section(void)
{
    StrList lines = {0};
    for (const Command *command = all_commands; command->name; command++) {
        if (!command->summary)
            continue;
        add_entry(&lines, command->name, command->operands, command->summary);
        strlist_extend(&lines, STRLIST(".IP", roff(command_details(command))));
        StrList options = {0};
        for (unsigned id = 0; id < OPTION_COUNT; id++)
            if (command->options & OPTION_BIT(id))
                strlist_add(&options, str_format("\\fB%s\\fR", roff(all_options[id].name)));
        if (options.count > 0)
            strlist_extend(&lines, STRLIST(".IP", "Options:", str_join(options, ",\n")));
    }
    return str_join(lines, "\n");
}

static const char *options_section(void)
{
    StrList lines = {0};
    for (const Option *option = all_options; option < all_options + OPTION_COUNT; option++) {
        const char *names = option->short_name
                                ? str_format("%s, %s", option->short_name, option->name)
                                : option->name;
        add_entry(&lines, names, option->value, option->help);
    }
    return str_join(lines, "\n");
}

static const char *checks_section(void)
{
    StrList lines = {0};
    for (const Check *check = all_checks(); check->id; check++)
        add_entry(&lines, check->id, NULL, check_title(check));
    return str_join(lines, "\n");
}

const char *man_page(const char *template, const char *date)
{
    const char *page = str_replace(template, "@COMMANDS@", commands_section());
    page = str_replace(page, "@OPTIONS@", options_section());
    page = str_replace(str_replace(page, "@VERSION@", WSLCUDA_VERSION), "@DATE@", date);
    return str_replace(page, "@CHECKS@", checks_section());
}
