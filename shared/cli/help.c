#include "shared/cli/cli.h"

#include "shared/facts/descriptors.h"
#include "shared/os/console.h"
#include "shared/plan/plan.h"

#include <string.h>

enum { HELP_COLUMN = 28 };

static void print_row(const char *label, const char *text)
{
    if (strlen(label) < HELP_COLUMN - 2)
        print("  %-*s", HELP_COLUMN - 2, label);
    else
        print("  %s\n%*s", label, HELP_COLUMN, "");
    print_wrapped(HELP_COLUMN, text);
}

static const char *usage_of(const Command *command)
{
    return str_trim(str_format("%s %s", command->name, command->operands));
}

static void print_options(OptionSet options)
{
    for (unsigned id = 0; id < OPTION_COUNT; id++) {
        const Option *option = &all_options[id];
        if (!(options & OPTION_BIT(id)))
            continue;
        const char *names = option->short_name
                                ? str_format("%s, %s", option->short_name, option->name)
                                : option->name;
        print_row(str_format("%s %s", names, str_or(option->value, "")), TR(option->help));
    }
}

static void print_overview(void)
{
    print("%s\n\n", TR("wslcuda: can Linux in WSL use your NVIDIA GPU, and if not, what is the one "
                       "thing to do?"));
    print("%s\n\n%s\n", TR("Usage: wslcuda [COMMAND] [OPTIONS]"), TR("Commands:"));
    for (const Command *command = all_commands; command->name; command++)
        if (command->summary)
            print_row(usage_of(command), TR(command->summary));
    print("\n%s\n", TR("Options of status (for the others, see wslcuda COMMAND --help):"));
    print_options(all_commands[0].options | COMMON_OPTIONS | WITH(VERSION));
    print("\n");
    print_wrapped(0, TR("Exit codes: 0 done, and no check fails; 1 a check fails; 2 wrong usage or "
                        "a refused value; 3 the action could not be completed."));
}

const char *command_details(const Command *command)
{
    if (!str_starts(command->operands, "NAME[=VERSION]"))
        return TR(command->details);
    return str_format(TR("The names are %s. %s"), str_join(wish_names(), ", "),
                      TR(command->details));
}

void print_help(const Command *command)
{
    if (!command) {
        print_overview();
        return;
    }
    print(TR("Usage: wslcuda %s [OPTIONS]\n\n"), usage_of(command));
    print_wrapped(0, TR(command->summary));
    print("\n");
    print_wrapped(0, command_details(command));
    print("\n%s\n", TR("Options:"));
    print_options(command->options | COMMON_OPTIONS);
}
