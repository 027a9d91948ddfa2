#include "shared/compat/cuda_libraries.h"

#include "shared/base/version.h"

#include <string.h>

const CudaLibrary *cuda_library_of(const char *name)
{
    const char *stem = str_after(name, "lib");
    size_t length = stem ? strcspn(stem, ".-_") : 0;
    FOR_ROWS (CudaLibrary, row, cuda_libraries)
        if (length > 0 && strncmp(row->stem, stem, length) == 0 && !row->stem[length])
            return !row->is_of_driver || stem[length] == '.' ? row : NULL;
    return NULL;
}

const char *cuda_major_of_library(const char *name)
{
    const CudaLibrary *kind = cuda_library_of(name);
    const char *version = str_behind(name, ".so.");
    return kind && kind->tells_major && version_is_valid(version) ? str_until(version, ".") : NULL;
}

bool is_driver_library(const char *name)
{
    return str_starts(name, "libcuda.so") || str_starts(name, "libnvidia-") ||
           str_starts(name, "libnvcuvid.");
}

bool is_torch_library(const char *name)
{
    static const char *const names[] = {
        "libc10.so",        "libc10_cuda.so",     "libtorch.so",         "libtorch_cpu.so",
        "libtorch_cuda.so", "libtorch_python.so", "libtorch_cuda_cu.so", "libtorch_cuda_cpp.so"};
    for (size_t i = 0; i < COUNT_OF(names); i++)
        if (str_eq(name, names[i]))
            return true;
    return false;
}

const SymbolFamily *symbol_family_of(const char *symbol)
{
    FOR_ROWS (SymbolFamily, family, symbol_families)
        FOR_EACH (const char *const, prefix, family->prefixes)
            if (str_starts(symbol, *prefix))
                return family;
    return NULL;
}

const PtxVersion *ptx_version_of(const char *ptx)
{
    FOR_ROWS (PtxVersion, row, ptx_versions)
        if (str_eq(row->ptx, ptx))
            return row;
    return NULL;
}
