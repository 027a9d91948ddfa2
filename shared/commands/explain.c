#include "shared/cli/cli.h"

#include "shared/checks/checks.h"
#include "shared/commands/explain_log.h"
#include "shared/compat/log_scan.h"
#include "shared/os/files.h"

#include <string.h>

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

static ExitCode explain_check(const Check *check, bool as_json)
{
    if (as_json) {
        print_json(check_to_json(check));
        return EXIT_DONE;
    }
    print_styled(STYLE_BOLD, str_format("%s: %s\n\n", check->id, check_title(check)));
    print_wrapped(0, check_explanation(check));
    return EXIT_DONE;
}

static bool has_group_of_a_check(const char *word)
{
    const char *group = str_format("%s.", str_lower(str_until(word, ".")));
    for (const Check *check = all_checks(); check->id; check++)
        if (str_starts(check->id, group))
            return true;
    return false;
}

/* For a word that names no file, no check and no error. */
static Error mistyped(const char *word)
{
    StrList parts = str_split(word, ".");
    if (strpbrk(word, " \n") || log_scan_text(word).errors.count > 0)
        return NULL;
    if (strpbrk(word, "/\\") || str_ends(word, ".log") || str_ends(word, ".txt"))
        return error_refused(cannot_read(word, os_result(OS_NOT_FOUND)));
    return parts.count == 2 || has_group_of_a_check(word) ? check_unknown(word) : NULL;
}

ExitCode command_explain(const Invocation *invocation)
{
    bool as_json = has_option(invocation, OPTION_JSON);
    if (invocation->operands.count == 0) {
        list_checks(as_json);
        return EXIT_DONE;
    }
    const char *text = str_join(invocation->operands, " ");
    OsFileInfo file;
    if (str_eq(text, "-"))
        return explain_file(invocation, NULL);
    if (!os_file_info(text, &file).code)
        return explain_file(invocation, text);
    if (check_find(text))
        return explain_check(check_find(text), as_json);
    Error error = mistyped(text);
    return error ? exit_with(error) : explain_text(invocation, text);
}
