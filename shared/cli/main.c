#include "shared/cli/cli.h"

#include "shared/cli/language.h"
#include "shared/cli/route.h"
#include "shared/os/console.h"

/* For a command line that cannot be parsed. */
static const char *language_among(StrList words)
{
    const char *name = NULL;
    for (size_t i = 0; i < words.count; i++) {
        if (i > 0 && str_eq(words.items[i - 1], "--lang"))
            name = words.items[i];
        else
            name = str_or(str_after(words.items[i], "--lang="), name);
    }
    return language_named(name);
}

ExitCode cli_main(StrList words)
{
    json_use_arena();
    Invocation invocation;
    bool is_wrong = cli_parse(words, &invocation);
    Error error =
        language_choose(is_wrong ? language_among(words) : option_value(&invocation, OPTION_LANG));
    /* Parsed once more, so that the error is in that language. */
    if (error || is_wrong)
        return exit_with(error ? error : cli_parse(words, &invocation));
    ExitCode code = EXIT_DONE;
    if (has_option(&invocation, OPTION_HELP))
        print_help(invocation.command && invocation.command->summary ? invocation.command : NULL);
    else if (has_option(&invocation, OPTION_VERSION))
        print("wslcuda %s\n", WSLCUDA_VERSION);
    else
        code = route_command(&invocation);
    if (console_lost_output())
        return exit_with(TR("The output could not be written."));
    return code;
}
