#include "shared/cli/cli.h"

#include "shared/base/size.h"
#include "shared/cli/pass_on.h"
#include "shared/commands/config_target.h"
#include "shared/conf/vm.h"
#include "shared/os/console.h"
#include "shared/side.h"

static const char *const workload_names[] = {
    [USE_EVERYDAY] = "everyday", [USE_TRAINING] = "training", [USE_BUILD] = "build"};

static bool read_workload(const char *name, Workload *workload)
{
    for (unsigned i = 0; i < COUNT_OF(workload_names); i++) {
        if (str_eq_nocase(name, workload_names[i])) {
            *workload = i;
            return true;
        }
    }
    return false;
}

static void print_size(const char *key, long long bytes, long long now, const char *reason)
{
    print_styled(STYLE_BOLD, str_format("  %s=%s", key, size_literal(bytes)));
    print(TR(" (now %s)\n    "), size_text(now));
    print_wrapped(4, reason);
}

static json_t *size_to_json(long long bytes, long long now, const char *reason)
{
    return json_pack("{sIsIso}", "value", bytes, "current", now, "reason", json_text(reason));
}

ExitCode command_config_recommend(const Invocation *invocation)
{
    Workload workload = USE_TRAINING;
    if (has_option(invocation, OPTION_FOR) &&
        !read_workload(option_value(invocation, OPTION_FOR), &workload))
        return exit_with(error_refused(TR("--for takes everyday, training or build.")));
    bool writes = has_option(invocation, OPTION_WRITE);
    if (!writes && has_option(invocation, OPTION_RESTART))
        return exit_with(error_refused(TR("--restart needs --write.")));
    if (config_belongs_to_windows(invocation))
        return writes ? pass_on_change(invocation) : pass_on(invocation_words(invocation));

    ConfigTarget target = {0};
    ExitCode code = config_find_target(invocation, &target);
    if (code != EXIT_DONE)
        return code;
    RunOptions options = invocation_run_options(invocation);
    FileState file;
    Error error = writes ? runner_begin(&options) : NULL;
    if (!error)
        error = file_state_read(target.path, &file);
    if (error)
        return exit_with(error);
    Conf conf = conf_parse(CONF_WSLCONFIG, file.content);
    Machine machine = side_measure_host(&conf);
    if (machine.memory_bytes <= 0 || str_empty(machine.swap.volume.name))
        return exit_with(TR("The PC's memory, or the free space where the swap goes, could not be "
                            "measured. That takes wslcuda.exe on Windows."));

    VmSizes now = vm_sizes(&conf, machine.memory_bytes);
    VmAdvice advice = vm_recommend(workload, machine.memory_bytes, machine.swap.volume.free_bytes);
    if (options.json && !writes) {
        print_json(json_pack("{sisssoso}", "schema", 1, "for", workload_names[workload], "memory",
                             size_to_json(advice.memory, now.memory, advice.memory_reason), "swap",
                             size_to_json(advice.swap, now.swap, advice.swap_reason)));
        return EXIT_DONE;
    }
    print(TR("Recommended for %s:\n"), workload_names[workload]);
    print_size("memory", advice.memory, now.memory, advice.memory_reason);
    print_size("swap", advice.swap, now.swap, advice.swap_reason);
    print("\n");
    if (!writes) {
        print("%s\n", TR("To write these, add --write. For other work, add --for everyday, "
                         "training or build."));
        return EXIT_DONE;
    }
    return config_write(invocation,
                        STRLIST(str_format("memory=%s", size_literal(advice.memory)),
                                str_format("swap=%s", size_literal(advice.swap))),
                        &options);
}
