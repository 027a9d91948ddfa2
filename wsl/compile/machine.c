#include "wsl/compile/machine.h"

#include "shared/base/size.h"
#include "shared/base/version.h"
#include "shared/compile/choices.h"
#include "shared/os/files.h"
#include "shared/os/home.h"
#include "shared/os/variables.h"
#include "wsl/os/linux.h"
#include "wsl/probe/software.h"

#include <string.h>

#define CONDA_TRIPLE "x86_64-conda-linux-gnu-"

enum { NEWEST_TO_TRY = 24, OLDEST_TO_TRY = 5 };

const char *build_search_path(const DistroFacts *distro)
{
    return str_format("%s:%s/" OWN_BUILD_TOOLS "/bin", linux_search_path(distro->shell.variables),
                      user_home());
}

typedef struct {
    const DistroFacts *distro;
    int timeout_seconds;
    Compilers found;
} Search;

/* Gives the C compiler beside a C++ one: g++-10 has gcc-10, and clang++ has clang. */
static const char *c_compiler_beside(const char *cxx)
{
    const char *name = path_name(cxx);
    name =
        str_contains(name, "clang") ? str_replace(name, "++", "") : str_replace(name, "g++", "gcc");
    return path_join(path_parent(cxx), name);
}

static void consider(Search *search, const char *cxx)
{
    const char *cc = cxx ? c_compiler_beside(cxx) : NULL;
    /* Bazel wants the compiler itself, and not a cache in front of it. */
    if (!cc || !file_is_executable(cxx) || !file_is_executable(cc) ||
        str_ends(os_real_path(cc), "ccache"))
        return;
    FOR_EACH (const Compiler, earlier, search->found)
        if (file_is_same(earlier->cc, cc))
            return;
    *LIST_ADD(search->found) = (Compiler){
        cc, cxx, compiler_version(cc, search->distro->shell.variables, search->timeout_seconds),
        str_contains(path_name(cc), "clang")};
}

Compilers probe_compilers(const DistroFacts *distro, const char *toolkit, int timeout_seconds)
{
    Search search = {.distro = distro, .timeout_seconds = timeout_seconds};
    const char *path = build_search_path(distro);
    const char *named = variable_in(distro->shell.variables, "GCC_HOST_COMPILER_PATH");
    if (!str_empty(named))
        consider(&search,
                 path_join(path_parent(named), str_replace(path_name(named), "gcc", "g++")));
    if (toolkit)
        consider(&search, path_join(toolkit, "bin/" CONDA_TRIPLE "g++"));
    consider(&search, os_find_program("g++", path));
    consider(&search, "/usr/bin/g++");
    consider(&search,
             variable_in(distro->shell.variables, "CLANG_CUDA_COMPILER_PATH")
                 ? str_replace(variable_in(distro->shell.variables, "CLANG_CUDA_COMPILER_PATH"),
                               "/clang", "/clang++")
                 : NULL);
    consider(&search, os_find_program("clang++", path));
    for (int major = NEWEST_TO_TRY; major >= OLDEST_TO_TRY; major--) {
        consider(&search, os_find_program(str_format("g++-%d", major), path));
        consider(&search, os_find_program(str_format("clang++-%d", major), path));
    }
    StrList folders = str_split(path, ":");
    FOR_EACH (const char *, folder, folders) {
        consider(&search, path_join(*folder, CONDA_TRIPLE "g++"));
        consider(&search, path_join(*folder, "clang++"));
    }
    return search.found;
}

/* A line of /proc/self/cgroup is "ID:CONTROLLERS:PATH". Each level above can set a limit too. */
static long long limited_by_groups(long long bytes)
{
    StrList lines = str_lines(file_text("/proc/self/cgroup"));
    FOR_EACH (const char *, line, lines) {
        const char *unified = str_after(*line, "0::");
        const char *group = str_or(unified, str_behind(*line, ":memory:"));
        for (; !str_empty(group); group = path_parent(group)) {
            long long limit = 0;
            const char *text = file_text(
                unified ? str_format("/sys/fs/cgroup%s/memory.max", group)
                        : str_format("/sys/fs/cgroup/memory%s/memory.limit_in_bytes", group));
            if (text && str_to_number(str_trim(text), &limit))
                bytes = size_min(bytes, limit);
        }
    }
    return bytes;
}

Capacity probe_capacity(const MemoryFacts *memory)
{
    return (Capacity){limited_by_groups(memory->total_bytes), os_processor_count()};
}

StrList toolkit_library_folders(const char *root)
{
    StrList folders = {0};
    if (str_empty(root) || str_eq(root, "/usr"))
        return folders;
    /* conda's own lib would also replace the system's libraries for every program. */
    bool is_conda = folder_exists(path_join(root, "conda-meta"));
    const char *usual =
        first_existing(root, is_conda ? STRLIST("targets/x86_64-linux/lib")
                                      : STRLIST("lib64", "lib", "targets/x86_64-linux/lib"));
    const char *cupti = first_existing(root, STRLIST("extras/CUPTI/lib64"));
    if (usual)
        strlist_add(&folders, usual);
    if (cupti)
        strlist_add(&folders, cupti);
    return folders;
}
