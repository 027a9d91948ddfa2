/* Settings that hold while one Python environment is active, and go when it is left. */
#include "wsl/change/shell_settings.h"

#include "shared/actions/action.h"
#include "shared/base/quote.h"
#include "shared/os/files.h"
#include "shared/packages/environment.h"
#include "wsl/change/loaders.h"
#include "wsl/shell/stated.h"
#include "wsl/shell/syntax.h"

#include <string.h>

#define LEAVE "_wslcuda_leave"

typedef struct {
    Buffer saving, setting, leaving;
} Script;

/* conda has a new PATH ready when it leaves, so the item is taken out of that. */
static const char *sh_to_unlist(const char *value)
{
    return str_format(
        "    _wslcuda=\":$PATH:\"\n"
        "    case $_wslcuda in *:%s:*) _wslcuda=${_wslcuda%%%%:%s:*}:${_wslcuda#*:%s:} ;; esac\n"
        "    _wslcuda=${_wslcuda#:}; PATH=${_wslcuda%%:}; unset _wslcuda\n",
        value, value, value);
}

static void add_for_sh(Script *script, const char *name, const char *value, bool is_first)
{
    const char *separator = list_variable_separator(name);
    buffer_add_text(&script->setting, separator ? str_format("export %s=%s\"${%s:+%s$%s}\"\n", name,
                                                             value, name, separator, name)
                                                : str_format("export %s=%s\n", name, value));
    if (str_eq(name, "PATH")) {
        buffer_add_text(&script->leaving, sh_to_unlist(value));
    } else if (is_first) {
        buffer_add_text(&script->saving, str_format("_wslcuda_%s=${%s-}\n", name, name));
        buffer_add_text(
            &script->leaving,
            str_format("    if [ -n \"$_wslcuda_%s\" ]; then %s=$_wslcuda_%s; else unset %s; fi\n",
                       name, name, name, name));
    }
}

static void add_for_fish(Script *script, const char *name, const char *value, bool is_first)
{
    if (str_eq(name, "XLA_FLAGS"))
        buffer_add_text(&script->setting,
                        str_format("set -gx %s (string join -- ' ' %s $%s)\n", name, value, name));
    else
        buffer_add_text(
            &script->setting,
            str_format(list_variable_separator(name) ? "set -gx %s %s $%s\n" : "set -gx %s %s\n",
                       name, value, name));
    if (str_eq(name, "PATH")) {
        buffer_add_text(
            &script->leaving,
            str_format("    set -l at (contains -i -- %s $PATH); and set -e PATH[$at]\n", value));
    } else if (is_first) {
        buffer_add_text(&script->saving, str_format("set -g _wslcuda_%s $%s\n", name, name));
        buffer_add_text(
            &script->leaving,
            str_format(
                "    if set -q _wslcuda_%s[1]; set -gx %s $_wslcuda_%s; else; set -e %s; end\n",
                name, name, name, name));
    }
}

static const char *leave_line(bool for_fish)
{
    return for_fish ? "if functions -q " LEAVE "; " LEAVE "; end # wslcuda"
                    : "if command -v " LEAVE " >/dev/null; then " LEAVE "; fi # wslcuda";
}

static Error write_owned(Steps *steps, const char *path, StrList *settings, bool for_fish)
{
    Error error = NULL;
    const char *heading = NULL;
    Step *owned = steps_edit_text(steps, path, &error);
    if (!owned || (error = shell_settings_merge(owned, settings, &heading)))
        return error;
    Script script = {0};
    StrList expanded = shell_settings_expanded(*settings);
    StrList seen = {0};
    FOR_EACH (const char *, setting, expanded) {
        const char *name = str_until(*setting, "=");
        (for_fish ? add_for_fish : add_for_sh)(
            &script, name, quote_any_shell(str_behind(*setting, "=")), !strlist_has(seen, name));
        strlist_add(&seen, name);
    }
    /* It first leaves whichever environment was set up before. */
    const char *text =
        str_format(for_fish ? "%s%s\n%s%sfunction " LEAVE "\n%s    functions -e " LEAVE "\nend\n"
                            : "%s%s\n%s%s" LEAVE "() {\n%s    unset -f " LEAVE "\n}\n",
                   heading, leave_line(for_fish), buffer_text(&script.saving),
                   buffer_text(&script.setting), buffer_text(&script.leaving));
    owned->after = (FileState){true, bytes_of(text)};
    return syntax_check_edit(path, owned->before.content, owned->after.content);
}

/* A venv has no hooks, so its script gets one line to load the file and one to leave. */
static Error hook_into_venv(Steps *steps, const char *script, const char *owned, bool for_fish)
{
    const char *path = quote_any_shell(owned);
    Error error = loader_put_last(
        steps, script,
        str_format("test ! -r %s || %s %s # wslcuda", path, for_fish ? "source" : ".", path));
    Step *step = error ? NULL : steps_edit_text(steps, script, &error);
    const char *text = step ? step->after.content.data : NULL;
    const char *body =
        str_behind(str_behind(str_format("\n%s", str_or(text, "")),
                              for_fish ? "\nfunction deactivate" : "\ndeactivate ()"),
                   "\n");
    if (step && body && !str_contains(text, leave_line(for_fish)))
        step->after.content =
            bytes_of(str_format("%.*s    %s\n%s", (int)(strlen(text) - strlen(body)), text,
                                leave_line(for_fish), body));
    return step ? syntax_check_edit(script, step->before.content, step->after.content) : error;
}

const char *shell_settings_file_of(const Environment *environment, const char *ending)
{
    /* The name sorts last, so that it follows the scripts of conda's own packages. */
    return environment->kind == ENV_CONDA
               ? str_format("%s/etc/conda/activate.d/~~wslcuda.%s", environment->root, ending)
               : str_format("%s/bin/wslcuda-settings.%s", environment->root, ending);
}

StrList shell_settings_of_environment(const Environment *environment)
{
    StrList settings = {0};
    stated_parse(file_text(shell_settings_file_of(environment, "sh")), &settings);
    return settings;
}

Error shell_settings_for_environment(Steps *steps, const Environment *environment, StrList settings)
{
    const char *root = environment->root;
    if (!environment_takes_settings(environment))
        return str_format(TR("The Python in %s has no activation that could hold a setting. Use a "
                             "venv or a conda environment."),
                          root);
    Error error = NULL;
    for (int for_fish = 0; for_fish < 2 && !error; for_fish++) {
        const char *ending = for_fish ? "fish" : "sh";
        const char *script = path_join(root, for_fish ? "bin/activate.fish" : "bin/activate");
        const char *owned = shell_settings_file_of(environment, ending);
        if (environment->kind != ENV_CONDA && !file_exists(script)) {
            error = for_fish
                        ? NULL
                        : str_format(TR("%s is missing, so the environment cannot be activated."),
                                     script);
        } else if (!(error = write_owned(steps, owned, &settings, for_fish))) {
            error =
                environment->kind == ENV_CONDA
                    ? steps_add_line(
                          steps, str_format("%s/etc/conda/deactivate.d/wslcuda.%s", root, ending),
                          leave_line(for_fish))
                    : hook_into_venv(steps, script, owned, for_fish);
        }
    }
    return error;
}
