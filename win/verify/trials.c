#include "shared/verify/own_side.h"

#include "shared/os/files.h"
#include "shared/os/variables.h"
#include "win/os/win32.h"

const char *side_driver_library(void)
{
    return system_path("nvcuda.dll");
}

const char *side_make_trial_folder(void)
{
    wchar_t temporary[MAX_PATH + 1] = {0};
    if (!GetTempPathW(COUNT_OF(temporary), temporary))
        return NULL;
    const char *folder = path_join(from_wide(temporary), str_format("wslcuda-%.8s", random_id()));
    return CreateDirectoryW(to_wide(folder), NULL) ? folder : NULL;
}

OsCommand side_trial_command(const DistroFacts *distro, StrList argv)
{
    /* Into a pipe, Python would write in the legacy code page. */
    StrList variables = variables_with(distro->shell.variables, "PYTHONIOENCODING", "utf-8");
    return (OsCommand){.argv = argv, .environment = variables_as_changes(variables)};
}

NvccCall side_nvcc_call(const DistroFacts *distro, const Toolkit *toolkit)
{
    const HostCompiler *compiler = &distro->toolkits.compiler;
    NvccCall call = {.program = "squares.exe"};
    /* cl.exe is on PATH only in Visual Studio's own terminals. */
    if (compiler->present == SEEN_YES)
        call.words = STRLIST(path_join(toolkit->root, "bin\\nvcc.exe"), "-ccbin",
                             path_parent(compiler->path));
    return call;
}
