#include "shared/actions/paste.h"

#include "shared/base/quote.h"
#include "shared/base/unicode.h"
#include "shared/conf/keys.h"

/* Facts come from files and tools, so a value could hold a line break or worse. */
static void add(PasteLines *lines, Place place, const char *text)
{
    *LIST_ADD(*lines) = (PasteLine){.place = place, .text = unicode_visible(text)};
}

static void add_wslcuda(PasteLines *lines, Place place, const char *arguments)
{
    add(lines, place, str_format("wslcuda %s", arguments));
    lines->items[lines->count - 1].runs_wslcuda = true;
}

static const char *distro_word(const char *name)
{
    return quote_powershell(str_or(name, "NAME"));
}

static const char *environment_option(const char *environment)
{
    return environment ? str_format(" --env %s", quote_posix(environment)) : "";
}

static const char *as_root(StrList argv)
{
    return str_format("sudo %s", quote_all(argv, quote_posix));
}

/* A path is not, since no one quoting serves both PowerShell and a Linux shell. */
static bool is_plain_setting(const Action *action)
{
    return action->kind == ACTION_SET_WSLCONFIG && action->setting.value &&
           conf_key_find(CONF_WSLCONFIG, action->setting.key)->type != CONF_PATH;
}

static const char *assignment(const Action *action)
{
    return str_format("%s=%s", conf_key_short(action->setting.key), action->setting.value);
}

static void add_setting(PasteLines *lines, const Action *action)
{
    if (!action->setting.value)
        add_wslcuda(lines, ON_EITHER_SIDE,
                    str_format("config unset %s", conf_key_short(action->setting.key)));
    else if (is_plain_setting(action))
        add_wslcuda(lines, ON_EITHER_SIDE, str_format("config set %s", assignment(action)));
    else
        add_wslcuda(lines, ON_WINDOWS,
                    str_format("config set %s", quote_powershell(assignment(action))));
}

static void add_conversion(PasteLines *lines, const char *distro)
{
    const char *backup = str_format("%s-wsl1.tar", str_or(distro, "distro"));
    add(lines, ON_WINDOWS,
        str_format("wsl --export %s %s", distro_word(distro), quote_powershell(backup)));
    add(lines, ON_WINDOWS, str_format("wsl --set-version %s 2", distro_word(distro)));
}

static const char *wsl_conf_mending(FileDamage damage)
{
    switch (damage) {
    case DAMAGE_BOM:
        return "sudo sed -E -i.bak '1s/^(\\xEF\\xBB\\xBF)+//' /etc/wsl.conf";
    case DAMAGE_UTF16:
        return "sudo cp -n /etc/wsl.conf /etc/wsl.conf.utf16 && sudo iconv -f UTF-16 -t UTF-8 -o "
               "/etc/wsl.conf /etc/wsl.conf.utf16";
    case DAMAGE_LINE_ENDS:
        return "sudo sed -i.bak 's/\\r$//' /etc/wsl.conf";
    case DAMAGE_LINES:
        break;
    }
    return "sudoedit /etc/wsl.conf";
}

static const char *line_replacement(const Action *action)
{
    StrList parts =
        STRLIST(str_format("sudoedit %s", quote_posix(action->replacement.origin.file)));
    if (action->replacement.then.count > 0)
        strlist_add(&parts, as_root(action->replacement.then));
    return str_join(parts, " && ");
}

static const char *root_commands(const Action *action)
{
    StrList parts = {0};
    FOR_EACH (const RootCommand, command, action->root_commands)
        strlist_add(&parts, as_root(command->argv));
    return str_join(parts, " && ");
}

static void add_driver_removal(PasteLines *lines, StrList packages)
{
    const char *words = quote_all(packages, quote_posix);
    add(lines, IN_DISTRO, str_format("apt-get --simulate remove %s", words));
    add(lines, IN_DISTRO, str_format("sudo apt-get remove %s && sudo ldconfig", words));
}

static void add_commands(PasteLines *lines, CommandList commands, bool as_one)
{
    StrList texts = {0};
    FOR_EACH (const StrList, words, commands)
        strlist_add(&texts, command_to_paste(*words));
    if (as_one)
        texts = STRLIST(str_join(texts, " && "));
    FOR_EACH (const char *, text, texts)
        add(lines, IN_DISTRO, *text);
}

static const char *install_arguments(const Action *action)
{
    StrList words = STRLIST("install");
    strlist_extend(&words, action->install.wishes);
    FOR_EACH (const char *, file, action->install.files)
        strlist_extend(&words, STRLIST("--from", *file));
    return str_format("%s%s", str_join(words, " "),
                      environment_option(action->install.environment));
}

/* Windows PowerShell has no &&. */
static void add_powershell_commands(PasteLines *lines, CommandList commands)
{
    const char *line = NULL;
    for (size_t i = commands.count; i-- > 0;) {
        const char *text = command_for_powershell(commands.items[i]);
        line = line ? str_format("%s; if ($?) { %s }", text, line) : text;
    }
    if (line)
        add(lines, ON_WINDOWS, line);
}

static void add_with_target(PasteLines *lines, const char *arguments, const char *environment)
{
    const char *option = environment ? str_format(" --env %s", quote_powershell(environment)) : "";
    add_wslcuda(lines, ON_WINDOWS, str_format("%s --os windows%s", arguments, option));
}

/* Any other kind has no meaning there. */
static void add_for_windows(PasteLines *lines, const Action *action)
{
    if (action->kind == ACTION_SET_FOR_USER || action->kind == ACTION_SET_FOR_ENVIRONMENT)
        add(lines, ON_WINDOWS,
            str_format("$env:%s = %s", action->variable.name,
                       quote_powershell_text(action->variable.value)));
    else if (action->kind == ACTION_CHANGE_PACKAGES)
        add_powershell_commands(lines,
                                pip_commands(action->packages.target, action->packages.recipe));
    else if (action->kind == ACTION_INSTALL)
        add_with_target(
            lines, str_format("install %s", quote_all(action->install.wishes, quote_powershell)),
            action->install.environment);
    else if (action->kind == ACTION_RUN_WSLCUDA && action->command.place == IN_DISTRO)
        add_with_target(lines, action->command.text, NULL);
    else if (action->kind == ACTION_RUN_WSLCUDA)
        add_wslcuda(lines, ON_WINDOWS, action->command.text);
    else if (action->kind == ACTION_RUN_COMMAND)
        add(lines, ON_WINDOWS, action->command.text);
}

static void add_action(PasteLines *lines, const Action *action)
{
    if (action->is_for_windows) {
        add_for_windows(lines, action);
        return;
    }
    switch (action->kind) {
    case ACTION_MEND_WSLCONFIG:
        add(lines, ON_WINDOWS,
            str_format("notepad %s", quote_powershell(str_or(action->wslconfig.path, ""))));
        break;
    case ACTION_SET_WSLCONFIG:
        add_setting(lines, action);
        break;
    case ACTION_RESTART_WSL:
        add(lines, ON_WINDOWS, "wsl --shutdown");
        break;
    case ACTION_CONVERT_TO_WSL2:
        add_conversion(lines, action->distro);
        break;
    case ACTION_UPDATE_WSL:
    case ACTION_REPAIR_WSL:
        add(lines, ON_WINDOWS, "wsl --update");
        break;
    case ACTION_IMPORT_DISK:
        add(lines, ON_WINDOWS,
            str_format("wsl --import %s %s %s --vhd", distro_word(action->import.name),
                       distro_word(action->import.name), quote_powershell(action->import.disk)));
        break;
    case ACTION_MEND_WSL_CONF:
        add(lines, IN_DISTRO, wsl_conf_mending(action->wsl_conf.damage));
        break;
    case ACTION_SET_WSL_CONF:
        add(lines, IN_DISTRO, wsl_conf_mending(DAMAGE_LINES));
        break;
    case ACTION_SELECT_TOOLKIT:
        add_wslcuda(lines, IN_DISTRO,
                    str_format("use cuda=%s",
                               str_or(action->toolkit.version, quote_posix(action->toolkit.root))));
        break;
    case ACTION_SET_FOR_USER:
        if (!list_variable_separator(action->variable.name))
            add(lines, IN_DISTRO,
                str_format("export %s=%s", action->variable.name,
                           quote_posix(action->variable.value)));
        break;
    case ACTION_REPLACE_LINE:
        add(lines, IN_DISTRO, line_replacement(action));
        break;
    case ACTION_RUN_AS_ROOT:
        add(lines, IN_DISTRO, root_commands(action));
        break;
    case ACTION_APT_INSTALL:
        /* A fresh distro has no lists of packages yet. */
        add(lines, IN_DISTRO,
            str_format("sudo apt-get update && sudo apt-get install %s", action->apt_package));
        break;
    case ACTION_REMOVE_DRIVER:
        add_driver_removal(lines, action->driver_packages);
        break;
    case ACTION_CHANGE_PACKAGES:
        /* Pasted one by one, a removal would follow a download that has failed. */
        add_commands(lines, pip_commands(action->packages.target, action->packages.recipe),
                     action->packages.recipe->removals.count > 0);
        break;
    case ACTION_INSTALL:
        add_wslcuda(lines, IN_DISTRO, install_arguments(action));
        break;
    case ACTION_MAKE_ENVIRONMENT:
        add_commands(lines, action->making, false);
        break;
    case ACTION_RUN_FIX:
        add_wslcuda(lines, IN_DISTRO,
                    str_format("fix %s%s%s", action->fix.check,
                               action->fix.restarts ? " --restart" : "",
                               environment_option(action->fix.environment)));
        break;
    case ACTION_RUN_WSLCUDA:
        add_wslcuda(lines, action->command.place, action->command.text);
        break;
    case ACTION_RUN_COMMAND:
        add(lines, action->command.place, action->command.text);
        break;
    case ACTION_SET_FOR_ENVIRONMENT:
    case ACTION_UNLIST:
    case ACTION_MEND_LINE_ENDS:
    case ACTION_ADD_LINE:
    case ACTION_MEND_CUDA_HEADER:
    case ACTION_LINK:
        break;
    }
}

PasteLines action_lines(const Action *action)
{
    PasteLines lines = {0};
    add_action(&lines, action);
    return lines;
}

PasteLines actions_lines(Actions actions)
{
    PasteLines lines = {0};
    FOR_EACH (const Action, action, actions) {
        if (lines.count > 0 && is_plain_setting(action) && is_plain_setting(action - 1)) {
            PasteLine *last = &lines.items[lines.count - 1];
            last->text = str_format("%s %s", last->text, unicode_visible(assignment(action)));
        } else {
            add_action(&lines, action);
        }
    }
    return lines;
}
