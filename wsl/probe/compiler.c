#include "wsl/probe/software.h"

#include "shared/base/version.h"
#include "shared/os/files.h"
#include "shared/os/task.h"
#include "shared/os/variables.h"
#include "shared/probe/math_header.h"
#include "shared/probe/toolkit_files.h"
#include "wsl/os/linux.h"

#include <string.h>

#define CONDA_TRIPLE "x86_64-conda-linux-gnu"

enum { OLDEST_GCC_TO_TRY = 5, NEWEST_GCC_TO_TRY = 20 };

const char *host_compiler_option(const char *flags)
{
    StrList words = str_split(flags, " \t=");
    const char *value = NULL;
    for (size_t i = 0; i + 1 < words.count; i++)
        if (str_eq(words.items[i], "-ccbin") || str_eq(words.items[i], "--compiler-bindir"))
            value = words.items[i + 1];
    return value;
}

static const char *chosen_by_variable(const Surroundings *around)
{
    StrList variables = around->shell->variables;
    const char *choice =
        str_or(host_compiler_option(variable_in(variables, "NVCC_APPEND_FLAGS")),
               str_or(host_compiler_option(variable_in(variables, "NVCC_PREPEND_FLAGS")),
                      variable_in(variables, "NVCC_CCBIN")));
    if (str_empty(choice))
        return NULL;
    if (!strchr(choice, '/'))
        return str_or(os_find_program(choice, around->search_path), choice);
    return folder_exists(choice) ? path_join(choice, "gcc") : choice;
}

/* nvcc puts its own folder ahead of PATH, and conda's activation names conda's compiler. */
static const char *beside_nvcc(const Toolkit *toolkit)
{
    if (toolkit->layout == LAYOUT_DISTRIBUTION)
        return first_existing("/usr/lib/nvidia-cuda-toolkit/bin", STRLIST("gcc"));
    return first_existing(toolkit->root, STRLIST("bin/" CONDA_TRIPLE "-c++", "bin/gcc"));
}

const char *compiler_version(const char *path, StrList variables, int timeout_seconds)
{
    const char *target = str_or(os_real_path(path), path);
    const char *dash = strrchr(path_name(target), '-');
    if (dash && version_is_valid(dash + 1))
        return dash + 1;
    /* Before gcc 7 only the second option is known, and it gives the full version. */
    Task task = task_start(&(OsCommand){.argv = STRLIST(path, "-dumpfullversion", "-dumpversion"),
                                        .environment = variables_as_changes(variables),
                                        .user = sudo_user()},
                           timeout_seconds * 1000LL);
    task_finish(&task);
    const char *version = str_until(task.state.output.data, " \r\n");
    return task_succeeded(&task) && version_is_valid(version) ? version : "";
}

/* conda's compilers bring a glibc of their own. */
static StrList math_functions_of(const char *compiler, const char *glibc)
{
    const char *path = compiler ? os_real_path(compiler) : NULL;
    if (!path || !str_starts(path_name(path), CONDA_TRIPLE))
        return glibc_math_functions("/", glibc);
    return glibc_math_functions(path_join(path_parent(path_parent(path)), CONDA_TRIPLE "/sysroot"),
                                NULL);
}

HostCompiler probe_compiler(const Surroundings *around, int timeout_seconds)
{
    const Toolkit *toolkit = toolkit_in_use(around->toolkits);
    if (!toolkit || !around->shell->known)
        return (HostCompiler){0};
    const char *chosen = str_or(chosen_by_variable(around), beside_nvcc(toolkit));
    HostCompiler compiler = {.path = str_or(chosen, os_find_program("gcc", around->search_path))};
    compiler.present = seen_if(compiler.path && file_is_executable(compiler.path));
    if (compiler.present == SEEN_YES) {
        compiler.is_clang =
            str_contains(path_name(str_or(os_real_path(compiler.path), "")), "clang");
        compiler.version =
            compiler_version(compiler.path, around->shell->variables, timeout_seconds);
        compiler.lacks_cxx = !chosen && !os_find_program("g++", around->search_path);
    }
    compiler.clashes = toolkit_math_clashes(
        toolkit->root, math_functions_of(compiler.path, around->toolkits->glibc));
    CompilerLimits limits = toolkit_compiler_limits(toolkit->root);
    long long newest = compiler.is_clang ? limits.newest_clang : limits.newest_gcc;
    compiler.newest = newest > 0 ? str_format("%lld", newest) : NULL;
    for (int major = OLDEST_GCC_TO_TRY; major <= NEWEST_GCC_TO_TRY; major++)
        if (file_exists(str_format("/usr/bin/g++-%d", major)))
            strlist_add(&compiler.other_versions, str_format("%d", major));
    return compiler;
}
