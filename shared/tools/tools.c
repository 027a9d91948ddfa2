#include "shared/tools/tools.h"

#include "shared/base/quote.h"
#include "shared/os/files.h"
#include "shared/side.h"
#include "shared/tools/private_addresses.h"

bool is_own_tool(const char *program)
{
    return str_eq(program, own_tool_program(str_until(path_name(program), ".")));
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
    return str_or(str_or(of_user, conda_in_usual_place()), micromamba);
}

Error run_tool(StrList argv, StrList environment)
{
    OsCommand command = {
        .environment = environment, .shares_streams = true, .prints_to_errors = true};
    const char *name = argv.items[0];
    if (str_eq(name, "wslcuda"))
        strlist_extend(&command.argv, os_self_command());
    else
        strlist_add(&command.argv, str_eq(name, path_name(name)) ? find_tool(name) : name);
    strlist_extend(&command.argv, (StrList){argv.items + 1, argv.count - 1});
    if (!command.argv.items[0])
        return str_format(TR("%s is not installed."), name);
    Task task = private_address_is_in(argv) ? private_command_run(&command) : task_run(&command);
    if (!task.process)
        return str_format(TR("%s cannot be started: %s."), name, task.start.text);
    return task_succeeded(&task)
               ? NULL
               : str_format(TR("This command failed, and has said why above: %s."),
                            quote_all(argv, side_is_windows ? quote_powershell : quote_posix));
}

StrList conda_activation(const char *root)
{
    const char *name = path_name(str_or(find_conda_program(), "micromamba"));
    return STRLIST(str_starts(name, "micromamba") ? "micromamba" : "conda", "activate", root);
}
