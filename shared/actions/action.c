#include "shared/actions/action.h"

Action action_set_wslconfig(const char *key, const char *value)
{
    return (Action){.kind = ACTION_SET_WSLCONFIG, .setting = {key, value}};
}

Action action_set_for_user(const char *name, const char *value)
{
    return (Action){.kind = ACTION_SET_FOR_USER, .variable = {name, value}};
}

Action action_set_for_environment(const char *name, const char *value)
{
    return (Action){.kind = ACTION_SET_FOR_ENVIRONMENT, .variable = {name, value}};
}

Action action_install(const char *wish, const char *environment)
{
    return (Action){.kind = ACTION_INSTALL,
                    .install = {.wishes = STRLIST(wish), .environment = environment}};
}

static bool outlasts_undo(const Action *action)
{
    FOR_EACH (const RootCommand, command, action->root_commands)
        if (command->lasting)
            return true;
    return false;
}

static ActionTraits own_traits(const Action *action)
{
    switch (action->kind) {
    case ACTION_MEND_WSLCONFIG:
    case ACTION_SET_WSLCONFIG:
        return (ActionTraits){BY_WINDOWS, .needs_restart = true};
    case ACTION_RESTART_WSL:
        return (ActionTraits){BY_WINDOWS, .stops_wsl = true, .needs_restart = true};
    case ACTION_CONVERT_TO_WSL2:
    case ACTION_UPDATE_WSL:
    case ACTION_REPAIR_WSL:
        return (ActionTraits){BY_WINDOWS, .must_be_named = true, .runs_wsl = true,
                              .stops_wsl = true};
    case ACTION_IMPORT_DISK:
        return (ActionTraits){BY_WINDOWS, .must_be_named = true, .runs_wsl = true};
    case ACTION_MEND_WSL_CONF:
        return (ActionTraits){BY_DISTRO, .needs_restart = true};
    case ACTION_SET_WSL_CONF:
        return (ActionTraits){BY_DISTRO, .must_be_named = true, .needs_restart = true};
    case ACTION_SELECT_TOOLKIT:
    case ACTION_SET_FOR_USER:
    case ACTION_SET_FOR_ENVIRONMENT:
    case ACTION_MEND_CUDA_HEADER:
        return (ActionTraits){BY_DISTRO, .edits_shell = true};
    case ACTION_UNLIST:
        return (ActionTraits){BY_DISTRO, .edits_shell = true,
                              .must_be_named = action->unlist.origin.edit == LINE_MUST_BE_NAMED};
    case ACTION_MEND_LINE_ENDS:
        return (ActionTraits){BY_DISTRO, .must_be_named = true, .edits_shell = true};
    case ACTION_LINK:
        return (ActionTraits){.performer = BY_DISTRO};
    case ACTION_RUN_AS_ROOT:
        return (ActionTraits){BY_DISTRO, .must_be_named = outlasts_undo(action)};
    case ACTION_REPLACE_LINE:
    case ACTION_ADD_LINE:
    case ACTION_APT_INSTALL:
    case ACTION_REMOVE_DRIVER:
    case ACTION_CHANGE_PACKAGES:
        return (ActionTraits){BY_DISTRO, .must_be_named = true};
    case ACTION_INSTALL:
        return (ActionTraits){action->install.files.count > 0 ? BY_USER : BY_DISTRO,
                              .must_be_named = true};
    case ACTION_MAKE_ENVIRONMENT:
    case ACTION_RUN_FIX:
    case ACTION_RUN_WSLCUDA:
    case ACTION_RUN_COMMAND:
        break;
    }
    return (ActionTraits){.performer = BY_USER};
}

ActionTraits action_traits(const Action *action)
{
    ActionTraits traits = own_traits(action);
    traits.must_be_named |= action->is_a_choice;
    return traits;
}

const char *action_shell_setting(const Action *action)
{
    if (action->kind == ACTION_SELECT_TOOLKIT)
        return str_format("CUDA_HOME=%s", str_or(action->toolkit.root, ""));
    if (action->kind == ACTION_SET_FOR_USER || action->kind == ACTION_SET_FOR_ENVIRONMENT)
        return str_format("%s=%s", action->variable.name, str_or(action->variable.value, ""));
    return NULL;
}

static bool same_line(const Origin *a, const Origin *b)
{
    return str_eq(a->file, b->file) && a->line == b->line;
}

static bool same_words(StrList a, StrList b)
{
    return str_eq(str_join(a, "\n"), str_join(b, "\n"));
}

static bool same_commands(CommandList a, CommandList b)
{
    bool are_same = a.count == b.count;
    for (size_t i = 0; are_same && i < a.count; i++)
        are_same = same_words(a.items[i], b.items[i]);
    return are_same;
}

static bool same_root_commands(const Action *a, const Action *b)
{
    bool are_same = a->root_commands.count == b->root_commands.count;
    for (size_t i = 0; are_same && i < a->root_commands.count; i++)
        are_same = same_words(a->root_commands.items[i].argv, b->root_commands.items[i].argv);
    return are_same;
}

/* To select a toolkit is to set the user's CUDA_HOME. */
static ActionKind effect_of(const Action *action)
{
    return action->kind == ACTION_SELECT_TOOLKIT ? ACTION_SET_FOR_USER : action->kind;
}

static bool same_effect(const Action *a, const Action *b)
{
    if (effect_of(a) != effect_of(b))
        return false;
    switch (a->kind) {
    case ACTION_MEND_WSLCONFIG:
        return a->wslconfig.needs_utf8 == b->wslconfig.needs_utf8;
    case ACTION_SET_WSLCONFIG:
    case ACTION_SET_WSL_CONF:
        return str_eq(a->setting.key, b->setting.key) && str_eq(a->setting.value, b->setting.value);
    case ACTION_CONVERT_TO_WSL2:
    case ACTION_UPDATE_WSL:
        return str_eq(a->distro, b->distro);
    case ACTION_IMPORT_DISK:
        return str_eq(a->import.name, b->import.name) && str_eq(a->import.disk, b->import.disk);
    case ACTION_SELECT_TOOLKIT:
    case ACTION_SET_FOR_USER:
    case ACTION_SET_FOR_ENVIRONMENT:
        return str_eq(action_shell_setting(a), action_shell_setting(b));
    case ACTION_UNLIST:
        return str_eq(a->unlist.variable, b->unlist.variable) &&
               str_eq(a->unlist.item, b->unlist.item) &&
               same_line(&a->unlist.origin, &b->unlist.origin);
    case ACTION_MEND_LINE_ENDS:
        return same_line(&a->origin, &b->origin);
    case ACTION_REPLACE_LINE:
        return same_line(&a->replacement.origin, &b->replacement.origin) &&
               str_eq(a->replacement.line, b->replacement.line);
    case ACTION_ADD_LINE:
        return str_eq(a->addition.file, b->addition.file) &&
               str_eq(a->addition.line, b->addition.line);
    case ACTION_LINK:
        return str_eq(a->link.path, b->link.path) && str_eq(a->link.target, b->link.target);
    case ACTION_RUN_AS_ROOT:
        return same_root_commands(a, b);
    case ACTION_APT_INSTALL:
        return str_eq(a->apt_package, b->apt_package);
    case ACTION_CHANGE_PACKAGES:
        return same_commands(pip_commands(a->packages.target, a->packages.recipe),
                             pip_commands(b->packages.target, b->packages.recipe));
    case ACTION_INSTALL:
        return same_words(a->install.wishes, b->install.wishes) &&
               str_eq(a->install.environment, b->install.environment);
    case ACTION_MAKE_ENVIRONMENT:
        return same_commands(a->making, b->making);
    case ACTION_RUN_FIX:
        return str_eq(a->fix.check, b->fix.check);
    case ACTION_RUN_WSLCUDA:
    case ACTION_RUN_COMMAND:
        return str_eq(a->command.text, b->command.text);
    case ACTION_RESTART_WSL:
    case ACTION_REPAIR_WSL:
    case ACTION_MEND_WSL_CONF:
    case ACTION_MEND_CUDA_HEADER:
    case ACTION_REMOVE_DRIVER:
        break;
    }
    return true;
}

bool actions_have(Actions actions, const Action *action)
{
    FOR_EACH (const Action, other, actions)
        if (same_effect(other, action))
            return true;
    return false;
}
