#include "wsl/os/tools.h"

#include "shared/base/quote.h"
#include "shared/os/files.h"
#include "wsl/os/home.h"
#include "wsl/os/linux.h"
#include "wsl/os/private_addresses.h"

const char *own_tool_folder(const char *name)
{
    return str_format("%s/.local/share/wslcuda/%s", user_home(), name);
}

const char *own_tool_program(const char *name)
{
    return str_format("%s/bin/%s", own_tool_folder(name), name);
}

bool is_own_tool(const char *program)
{
    return str_eq(program, own_tool_program(path_name(program)));
}

const char *find_tool(const char *name)
{
    const char *own =
        str_format("%s:%s/.local/bin:%s/.pixi/bin:%s/bin", str_or(os_variable("PATH"), ""),
                   user_home(), user_home(), own_tool_folder(name));
    return str_or(sudo_user() ? NULL : find_program(name, own), find_program(name, SYSTEM_PATH));
}

const char *find_conda_program(void)
{
    const char *named = str_or(os_variable("CONDA_EXE"), os_variable("MAMBA_EXE"));
    if (named && file_is_executable(named))
        return named;
    const char *micromamba = find_tool("micromamba");
    if (micromamba && !is_own_tool(micromamba))
        return micromamba;
    const char *of_user = str_or(find_tool("mamba"), find_tool("conda"));
    StrList usual = STRLIST("miniforge3/bin/conda", "miniconda3/bin/conda", "anaconda3/bin/conda");
    return str_or(str_or(of_user, first_existing(user_home(), usual)), micromamba);
}

Error run_tool(StrList argv, StrList environment)
{
    OsCommand command = {
        .environment = environment, .shares_streams = true, .prints_to_errors = true};
    const char *name = argv.items[0];
    if (str_eq(name, "wslcuda"))
        strlist_extend(&command.argv, os_self_command());
    else
        strlist_add(&command.argv, *name == '/' ? name : find_tool(name));
    strlist_extend(&command.argv, (StrList){argv.items + 1, argv.count - 1});
    if (!command.argv.items[0])
        return str_format(TR("%s is not installed."), name);
    Task task = private_address_is_in(argv) ? private_command_run(&command) : task_run(&command);
    if (!task.process)
        return str_format(TR("%s cannot be started: %s."), name, task.start.text);
    return task_succeeded(&task)
               ? NULL
               : str_format(TR("This command failed, and has said why above: %s."),
                            quote_all(argv, quote_posix));
}
