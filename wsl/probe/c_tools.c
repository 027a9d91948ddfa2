/* Looks for a C compiler where the packages that start one do. */
#include "wsl/probe/software.h"

#include "shared/os/files.h"
#include "shared/os/variables.h"
#include "shared/python/environment.h"

static void look_for_c_compiler(const Surroundings *around, RunTimeTools *tools)
{
    tools->cc = str_until(variable_in(around->variables, "CC"), " ");
    StrList names = *tools->cc ? STRLIST(tools->cc) : STRLIST("gcc", "clang");
    /* Its activation script names it in CC. */
    if (around->python->environment.kind == ENV_CONDA)
        strlist_add(&names, "x86_64-conda-linux-gnu-cc");
    bool is_found = false;
    FOR_EACH (const char *, name, names)
        is_found = is_found || has_program(around, *name);
    tools->c_compiler = seen_on_path(around, is_found);
}

static void look_for_python_headers(const Surroundings *around, RunTimeTools *tools)
{
    const Environment *environment = &around->python->environment;
    if (str_empty(environment->python_version) || around->python->python_is_missing)
        return;
    tools->headers_folder = str_format("%s/include/python%s", environment_base(environment),
                                       environment->python_version);
    /* A free-threaded Python adds a t, and old ones an m. */
    StrList folders = STRLIST(tools->headers_folder, str_format("%st", tools->headers_folder),
                              str_format("%sm", tools->headers_folder));
    strlist_extend(&folders, str_split(variable_in(around->variables, "CPATH"), ":"));
    strlist_extend(&folders, str_split(variable_in(around->variables, "C_INCLUDE_PATH"), ":"));
    tools->python_headers = SEEN_NO;
    FOR_EACH (const char *, folder, folders)
        if (file_exists(path_join(*folder, "Python.h")))
            tools->python_headers = SEEN_YES;
}

void probe_c_tools(const Surroundings *around, RunTimeTools *tools)
{
    look_for_c_compiler(around, tools);
    look_for_python_headers(around, tools);
}
