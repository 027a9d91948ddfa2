#include "shared/scan/records.h"

#include "shared/compat/cuda_libraries.h"
#include "shared/os/files.h"

static bool have_one_for_gpu(StrList names)
{
    FOR_EACH (const char *, name, names)
        if (cuda_library_of(*name) || (is_torch_library(*name) && str_contains(*name, "cuda")))
            return true;
    return false;
}

bool binary_has_gpu_code(const BinaryFile *head)
{
    return head->has_kernels || have_one_for_gpu(head->needed) || have_one_for_gpu(head->delayed);
}

const char *distribution_file(const Distribution *distribution, const char *file)
{
    return path_is_absolute(file) ? file : path_join(distribution->site, file);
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
