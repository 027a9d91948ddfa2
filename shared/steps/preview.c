#include "shared/steps/preview.h"

#include "shared/base/quote.h"
#include "shared/base/unicode.h"
#include "shared/os/console.h"
#include "shared/plan/package_commands.h"
#include "shared/side.h"
#include "shared/steps/diff.h"
#include "shared/steps/variable.h"

static StrList command_lines(const Step *step)
{
    StrList lines = {0};
    FOR_EACH (const StrList, argv, step->commands)
        strlist_add(&lines, side_is_windows ? command_for_powershell(*argv)
                                            : quote_all(*argv, quote_posix));
    if (step->argv.count > 0 && side_is_windows)
        strlist_add(&lines, str_format("wsl %s", quote_all(step->argv, quote_powershell)));
    else if (step->argv.count > 0)
        strlist_add(&lines, str_format("%s%s", step->as_root ? "sudo " : "",
                                       quote_all(step->argv, quote_posix)));
    return lines;
}

static const char *action_text(const Step *step)
{
    if (step->kind == STEP_COMMAND)
        return TR("run");
    const char *action = TR("change %s");
    if (step->kind == STEP_PACKAGES)
        action = TR("change the packages of %s");
    else if (step_uninstalls(step))
        action = step->takes_back ? TR("put back into %s") : TR("remove from %s");
    else if (step_is_on_folder(step))
        action = step->takes_back ? TR("remove from %s") : TR("install into %s");
    else if (!step->before.exists)
        action = step->kind == STEP_LINK ? TR("create the link %s") : TR("create %s");
    else if (!step->after.exists)
        action = step->kind == STEP_LINK ? TR("delete the link %s") : TR("delete %s");
    action = str_format(action, step->path);
    return step->as_root ? str_format(TR("%s, with sudo"), action) : action;
}

static StrList changes_of(const Step *step)
{
    if (step->kind == STEP_VARIABLE)
        return variable_changes(step);
    if (path_is_lock_file(step->path))
        return (StrList){0};
    StrList lines = diff_lines(step->before.content, step->after.content);
    FOR_EACH (const char *, line, lines)
        *line = url_without_password(*line);
    return lines;
}

void step_preview(const Step *step)
{
    print(side_is_windows ? TR("On %s, %s:\n") : TR("In %s, %s:\n"), side_name(),
          action_text(step));
    StrList lines = changes_of(step);
    FOR_EACH (const char *, line, lines)
        print_styled(**line == '+' ? STYLE_GREEN : STYLE_RED, str_format("  %s\n", *line));
    lines = command_lines(step);
    FOR_EACH (const char *, line, lines)
        print_styled(STYLE_CYAN, str_format("  %s\n", *line));
    FOR_EACH (const char *, line, step->description)
        print("  %s\n", unicode_visible(*line));
    if (!str_empty(step->lasting))
        print_styled(STYLE_YELLOW,
                     str_format(TR("  This cannot be taken back: %s\n"), step->lasting));
}

json_t *step_to_json(const Step *step)
{
    return json_pack("{sosososososb}", "path", json_text(step->path), "diff",
                     json_texts(changes_of(step)), "command",
                     json_text_or_null(str_join(command_lines(step), " && ")), "description",
                     json_texts(step->description), "lasting", json_text_or_null(step->lasting),
                     "sudo", step->as_root);
}
