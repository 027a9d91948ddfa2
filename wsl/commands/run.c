#include "shared/cli/cli.h"

#include "shared/base/quote.h"
#include "shared/os/files.h"
#include "shared/os/home.h"
#include "shared/settings/settings.h"
#include "shared/side.h"
#include "wsl/compile/failure.h"
#include "wsl/compile/run_settings.h"
#include "wsl/os/linux.h"

#include <signal.h>

/* As shells have them. */
enum { CANNOT_EXECUTE = 126, NOT_FOUND = 127, BY_SIGNAL = 128 };

static const char *export_line(const char *setting)
{
    const char *name = str_until(setting, "+=");
    const char *value = quote_posix(str_behind(setting, "="));
    return str_starts(setting, str_format("%s+=", name))
               ? str_format("export %s=%s\"${%s:+:$%s}\"", name, value, name, name)
               : str_format("export %s=%s", name, value);
}

static void tell(const RunSettings *settings, bool as_script)
{
    FOR_EACH (const char *, setting, settings->set) {
        if (as_script)
            print("%s\n", export_line(*setting));
        else
            print_error("%s", export_line(*setting));
    }
    FOR_EACH (const char *, setting, settings->kept)
        print_error(TR("Your own %s stays."), *setting);
    FOR_EACH (const char *, remark, settings->remarks)
        print_error("%s", *remark);
}

static ExitCode end_as(const ChildEnd *end)
{
    /* A script's loop stops only if this process ends by the signal too. */
    if (end->signal == SIGINT || end->signal == SIGTERM || end->signal == SIGHUP)
        raise(end->signal);
    return (ExitCode)(end->signal ? BY_SIGNAL + end->signal : end->code);
}

ExitCode command_run(const Invocation *invocation)
{
    if (sudo_user())
        return exit_with(error_refused(
            TR("Run it without sudo, since root must not load libraries from your folders.")));
    const char *folder = option_value(invocation, OPTION_CD);
    if (folder && !folder_exists(folder = full_path_of_typed(folder)))
        return exit_with(error_refused(str_format(TR("There is no folder %s."), folder)));
    Facts facts = {0};
    RunSettings settings;
    Error error = side_gather_facts(
        &(StatusScope){.local = true, .environment = option_value(invocation, OPTION_ENV)}, &facts);
    if (error || (error = error_refused(facts.distros.items[0].facts.python.error)) ||
        (error = run_settings(&facts, option_value(invocation, OPTION_CUDA),
                              settings_load(side_state_folder()).probe_timeout, &settings)))
        return exit_with(error);
    if (facts.distros.items[0].facts.python.activation_unclear)
        strlist_add(&settings.remarks, TR("The environment's activation runs commands, which are "
                                          "left out here. To have them, activate it first."));
    tell(&settings, has_option(invocation, OPTION_DRY_RUN));
    if (has_option(invocation, OPTION_DRY_RUN)) {
        print("%s\n", quote_all(invocation->operands, quote_posix));
        return EXIT_DONE;
    }
    ChildEnd end = child_run(
        &(Child){.argv = invocation->operands, .variables = settings.variables, .folder = folder});
    if (end.start.code)
        return exit_with(
            error_with_code((ExitCode)(end.start.code == OS_NOT_FOUND ? NOT_FOUND : CANNOT_EXECUTE),
                            str_format(TR("%s cannot be started: %s."),
                                       invocation->operands.items[0], end.start.text)));
    bool was_killed = end.signal == SIGKILL || end.code == BY_SIGNAL + SIGKILL;
    if ((end.oom_kills > 0 && (end.code || end.signal)) || (was_killed && end.oom_kills < 0))
        explain_lack_of_memory(
            &facts, &end,
            str_format("MAX_JOBS=1 CMAKE_BUILD_PARALLEL_LEVEL=%lld wslcuda run ...",
                       settings.jobs > 1 ? settings.jobs / 2 : 1));
    return end_as(&end);
}
