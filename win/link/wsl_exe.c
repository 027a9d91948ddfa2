#include "win/link/wsl_exe.h"

#include "shared/probe/file.h"
#include "shared/side.h"
#include "win/os/win32.h"
#include "win/probe/probes.h"

enum { LISTING_TIMEOUT_MS = 4000 };

/* A status runs wsl.exe once for each distro, so their disks are looked at only if they matter. */
static const char *distro_under_swap_file(void)
{
    const char *path = side_wslconfig_path();
    if (!path)
        return NULL;
    Conf conf = conf_parse(CONF_WSLCONFIG, probe_file(path).content);
    return conf_setting(&conf, "wsl2.swapFile") ? side_probe_machine(&conf).swap.distro : NULL;
}

Error wsl_command(StrList arguments, OsCommand *command)
{
    const char *endangered = distro_under_swap_file();
    if (!str_empty(endangered))
        return str_format(TR("swapFile in .wslconfig names the disk of %s"), endangered);
    /* Without WSL, wsl.exe offers to install it and waits for a key. */
    if (probe_wsl_install().installed == SEEN_NO && !str_eq(arguments.items[0], "--install"))
        return TR("WSL is not installed");
    /* Old releases ignore WSL_UTF8, so the output may still be UTF-16. */
    *command = (OsCommand){.argv = STRLIST(system_path("wsl.exe")),
                           .environment = STRLIST("WSL_UTF8=1", "WSL_DISABLE_WARNINGS=1")};
    strlist_extend(&command->argv, arguments);
    return NULL;
}

Task wsl_start(StrList arguments, long long timeout_ms)
{
    OsCommand command;
    Error refusal = wsl_command(arguments, &command);
    return refusal ? (Task){.start = {OS_DENIED, refusal}} : task_start(&command, timeout_ms);
}

Error wsl_finish(Task *task)
{
    task_finish(task);
    if (task_succeeded(task))
        return NULL;
    if (!task->process)
        return str_format(TR("wsl.exe was not run: %s."), task->start.text);
    if (task->timed_out)
        return TR("wsl.exe did not answer in time.");
    Bytes said = task->state.output.size > 0 ? task->state.output : task->state.errors;
    if (said.size == 0)
        return str_format(TR("wsl.exe failed with exit code %lld, and gave no reason."),
                          task->state.code);
    return str_format(TR("wsl.exe failed: %.300s"),
                      str_join(str_split(unicode_decode_output(said), "\r\n"), " "));
}

Error wsl_run(StrList arguments, bool *is_interrupted)
{
    enum { CODE_OF_SIGINT = 2 };
    OsCommand command;
    Error refusal = wsl_command(arguments, &command);
    if (refusal)
        return str_format(TR("wsl.exe was not run: %s."), refusal);
    command.shares_streams = command.prints_to_errors = true;
    Task task = task_run(&command);
    *is_interrupted |= task.process && task.state.code == CODE_OF_SIGINT;
    return task_succeeded(&task) ? NULL
                                 : str_format(TR("wsl %s failed."), str_join(arguments, " "));
}

Task wsl_start_listing(void)
{
    /* This form alone prints no translated text. */
    return wsl_start(STRLIST("--list", "--running", "--quiet"), LISTING_TIMEOUT_MS);
}

Error wsl_finish_listing(Task *task, StrList *running)
{
    Error error = wsl_finish(task);
    if (!error)
        *running = str_split(unicode_decode_output(task->state.output), " \r\n");
    return error;
}
