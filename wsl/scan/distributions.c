#include "wsl/scan/records.h"

#include "shared/compat/cuda_libraries.h"
#include "shared/os/files.h"

#include <string.h>

bool is_library_name(const char *path)
{
    const char *version = str_behind(path_name(path), ".so.");
    return str_ends(path, ".so") || (version && !version[strspn(version, "0123456789.")]);
}

bool is_extension_module(const char *path)
{
    const char *name = path_name(path);
    return str_contains(name, ".cpython-") || str_ends(name, ".abi3.so") ||
           (str_ends(name, ".so") && !str_starts(name, "lib"));
}

bool elf_has_gpu_code(const ElfFile *elf)
{
    FOR_EACH (const char *, name, elf->needed)
        if (cuda_library_of(*name) || (is_torch_library(*name) && str_contains(*name, "cuda")))
            return true;
    return elf->has_kernels;
}

const char *distribution_file(const Distribution *distribution, const char *file)
{
    return *file == '/' ? file : path_join(distribution->site, file);
}

Distributions distributions_read(FileCache *cache, const Environment *environment, StrList sites)
{
    Distributions all = {0};
    FOR_EACH (const char *, site, sites) {
        StrList entries = folder_names(*site);
        FOR_EACH (const char *, entry, entries)
            pip_record_read(cache, *site, *entry, &all);
    }
    if (environment->kind == ENV_CONDA)
        conda_records_read(cache, environment->root, &all);
    return all;
}
