#include "shared/cli/cli.h"

#include "shared/base/size.h"
#include "shared/cli/pass_on.h"
#include "shared/commands/config_target.h"
#include "shared/conf/harm.h"
#include "shared/conf/problems.h"
#include "shared/conf/vm.h"
#include "shared/os/console.h"
#include "shared/settings/settings.h"
#include "shared/side.h"
#include "shared/steps/restart.h"

/* WSL's sizes take all of 64 bits. */
static const char *dumped_value(const ConfEntry *entry)
{
    switch (entry->key->type) {
    case CONF_SIZE:
        return str_format("%llu", entry->value.size);
    case CONF_BOOL:
        return json_dumped(json_boolean(entry->value.number));
    case CONF_INT:
        return json_dumped(json_integer(entry->value.number));
    default:
        return json_dumped(json_text(entry->value.text));
    }
}

static const char *dumped_settings(const Conf *conf)
{
    StrList settings = {0};
    FOR_EACH (const ConfEntry, entry, conf->entries) {
        if (entry->state != ENTRY_TAKEN)
            continue;
        StrList members = STRLIST(json_member("value", dumped_value(entry)),
                                  json_member("line", json_dumped(json_integer(entry->line))));
        strlist_add(&settings, json_member(str_lower(entry->name), json_object_of(members)));
    }
    return json_object_of(settings);
}

static json_t *remark_to_json(int line, const char *message)
{
    return json_pack("{siso}", "line", line, "message", json_text(message));
}

static StrList members_of(const Conf *conf, Harms harms)
{
    json_t *problem_list = json_array();
    ConfProblems problems = conf_problems(conf);
    FOR_EACH (const ConfProblem, problem, problems)
        json_array_append_new(problem_list, remark_to_json(problem->line, problem->message));
    json_t *risks = json_array();
    FOR_EACH (const Harm, harm, harms)
        json_array_append_new(risks, remark_to_json(harm->entry->line, harm->message));
    return STRLIST(json_member("settings", dumped_settings(conf)),
                   json_member("problems", json_dumped(problem_list)),
                   json_member("risks", json_dumped(risks)));
}

static void print_remark(int line, const char *message)
{
    print_styled(STYLE_YELLOW, str_format(TR("  line %-4d "), line));
    print_wrapped(12, message);
}

static void print_config(const Conf *conf, Harms harms, const Machine *machine)
{
    FOR_EACH (const ConfEntry, entry, conf->entries)
        if (entry->state == ENTRY_TAKEN)
            print(TR("  line %-4d %s = %s\n"), entry->line, conf_key_short(entry->key->name),
                  unicode_visible(conf_value_text(entry->key, &entry->value)));
    ConfProblems problems = conf_problems(conf);
    if (problems.count + harms.count > 0)
        print_styled(STYLE_BOLD, TR("\nProblems\n"));
    FOR_EACH (const ConfProblem, problem, problems)
        print_remark(problem->line, problem->message);
    FOR_EACH (const Harm, harm, harms)
        print_remark(harm->entry->line, harm->message);
    if (machine->memory_bytes > 0) {
        VmSizes sizes = vm_sizes(conf, machine->memory_bytes);
        print("\n");
        print_wrapped(
            0,
            str_format(
                TR("Started with this file, WSL gets %s of the PC's %s of memory, and %s of swap."),
                size_text(sizes.memory), size_text(machine->memory_bytes), size_text(sizes.swap)));
    }
}

static json_t *show_own_settings(bool as_json)
{
    const char *home = side_home();
    Settings settings = settings_load_and_tell(home);
    json_t *values = json_object();
    StrList names = settings_names();
    if (!as_json && home)
        print_styled(STYLE_BOLD, str_format("\n%s\n", settings_path(home)));
    FOR_EACH (const char *, name, names) {
        json_t *value = settings_value(&settings, *name);
        json_put(values, str_lower(*name), value);
        if (!as_json && json_is_integer(value))
            print("  %s = %lld\n", *name, (long long)json_integer_value(value));
        else if (!as_json && json_is_string(value))
            print("  %s = %s\n", *name, json_string_value(value));
    }
    return values;
}

ExitCode command_config_show(const Invocation *invocation)
{
    if (config_belongs_to_windows(invocation))
        return pass_on(invocation_words(invocation));
    ConfigTarget target = {0};
    ExitCode code = config_find_target(invocation, &target);
    if (code != EXIT_DONE)
        return code;
    FileState file;
    Error error = file_state_read(target.path, &file);
    if (!error && !file.exists && !target.is_live)
        error = str_format(TR("%s does not exist."), target.path);
    if (error)
        return exit_with(error);

    Conf conf = conf_parse(target.dialect, file.content);
    Machine machine = target.dialect == CONF_WSLCONFIG ? side_probe_machine(&conf) : (Machine){0};
    Harms harms = conf_harms(&conf, &machine);
    if (has_option(invocation, OPTION_JSON)) {
        console_reserve_for_json();
        StrList shown = STRLIST(json_member("schema", json_dumped(json_integer(1))),
                                json_member("path", json_dumped(json_text(target.path))),
                                json_member("exists", json_dumped(json_boolean(file.exists))));
        strlist_extend(&shown, members_of(&conf, harms));
        if (target.is_live)
            strlist_add(&shown, json_member("wslcuda", json_dumped(show_own_settings(true))));
        print_json_text(json_object_of(shown));
    } else {
        print_styled(STYLE_BOLD, str_format("%s\n", target.path));
        if (!file.exists)
            print("  %s\n", TR("There is no such file, so WSL uses its defaults."));
        print_config(&conf, harms, &machine);
        if (target.is_live)
            show_own_settings(false);
    }
    if (!has_option(invocation, OPTION_RESTART))
        return EXIT_DONE;
    restart_announce(true);
    return restart_now();
}
