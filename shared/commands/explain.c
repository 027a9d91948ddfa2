#include "shared/cli/cli.h"

#include "shared/checks/checks.h"
#include "shared/os/console.h"

static json_t *check_to_json(const Check *check)
{
    return json_pack("{ssssss}", "id", check->id, "title", check_title(check), "explanation",
                     check_explanation(check));
}

static void list_checks(bool as_json)
{
    json_t *checks = json_array();
    for (const Check *check = all_checks(); check->id; check++) {
        json_array_append_new(checks, check_to_json(check));
        if (!as_json)
            print("%-18s %s\n", check->id, check_title(check));
    }
    if (as_json)
        print_json(json_pack("{so}", "checks", checks));
}

ExitCode command_explain(const Invocation *invocation)
{
    bool as_json = has_option(invocation, OPTION_JSON);
    if (invocation->operands.count == 0) {
        list_checks(as_json);
        return EXIT_DONE;
    }
    const Check *check = check_find(invocation->operands.items[0]);
    if (!check)
        return exit_with(check_unknown(invocation->operands.items[0]));
    if (as_json) {
        print_json(check_to_json(check));
        return EXIT_DONE;
    }
    print_styled(STYLE_BOLD, str_format("%s: %s\n\n", check->id, check_title(check)));
    print_wrapped(0, check_explanation(check));
    return EXIT_DONE;
}
