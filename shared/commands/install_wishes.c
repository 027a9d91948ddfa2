#include "shared/commands/install_wishes.h"

static Error refuse_toolkit_options(const Invocation *invocation)
{
    static const OptionId of_toolkit[] = {OPTION_PREFIX, OPTION_SYSTEM, OPTION_MINIMAL,
                                          OPTION_FROM};
    for (size_t i = 0; i < COUNT_OF(of_toolkit); i++)
        if (has_option(invocation, of_toolkit[i]))
            return error_refused(str_format(
                TR("%s is for cuda, cudnn and nccl. A framework's place is named with --env."),
                all_options[of_toolkit[i]].name));
    return NULL;
}

/* A project names its own packages. */
static Error read_project_wishes(const Invocation *invocation, Wishes *wishes)
{
    if (invocation->operands.count > 0)
        return error_refused(str_format(TR("\"%s\" does not go with -r. Install it afterwards."),
                                        invocation->operands.items[0]));
    Error error = refuse_toolkit_options(invocation);
    const char *python = option_value(invocation, OPTION_PYTHON);
    Wishes parsed = {0};
    if (python && !error)
        error = wishes_parse(STRLIST("cuda", str_format("python=%s", python)), &parsed);
    *wishes = (Wishes){.python = parsed.python};
    return error;
}

Error install_read_wishes(const Invocation *invocation, Wishes *wishes)
{
    if (has_option(invocation, OPTION_REQUIREMENT))
        return read_project_wishes(invocation, wishes);
    StrList words = {0};
    strlist_extend(&words, invocation->operands);
    if (has_option(invocation, OPTION_PYTHON))
        strlist_add(&words, str_format("python=%s", option_value(invocation, OPTION_PYTHON)));
    if (words.count == 0 && has_option(invocation, OPTION_FROM))
        return NULL;
    if (words.count == 0)
        return error_refused(
            str_format(TR("Name what to install: %s."), str_join(wish_names(), ", ")));
    Error error = wishes_parse(words, wishes);
    bool names_toolkit =
        wishes->cuda.is_wanted || wishes->cudnn.is_wanted || wishes->nccl.is_wanted;
    if (error)
        return error;
    if (!wishes_name_a_framework(wishes))
        return wishes->python ? error_refused(TR("A Python version goes only with a framework."))
                              : NULL;
    return names_toolkit ? NULL : refuse_toolkit_options(invocation);
}
