#include "shared/compat/cuda_libraries.h"

#include "shared/base/version.h"
#include "shared/facts/known_packages.h"

#include <string.h>

bool is_dll_name(const char *name)
{
    size_t length = strlen(name);
    return length > strlen(".dll") && str_eq_nocase(name + length - strlen(".dll"), ".dll");
}

const char *library_key(const char *name)
{
    return is_dll_name(name) ? str_lower(name) : name;
}

static const CudaLibrary *cuda_dll_of(const char *name)
{
    const char *stem = str_until(name, ".-_");
    if (str_ends(stem, "64"))
        stem = str_between(stem, stem + strlen(stem) - strlen("64"));
    FOR_ROWS (CudaLibrary, row, cuda_libraries)
        if (str_eq_nocase(stem, row->is_of_driver ? "nvcuda" : row->stem))
            return row;
    return NULL;
}

const CudaLibrary *cuda_library_of(const char *name)
{
    if (name && is_dll_name(name))
        return cuda_dll_of(name);
    const char *stem = str_after(name, "lib");
    size_t length = stem ? strcspn(stem, ".-_") : 0;
    FOR_ROWS (CudaLibrary, row, cuda_libraries)
        if (length > 0 && strncmp(row->stem, stem, length) == 0 && !row->stem[length])
            return !row->is_of_driver || stem[length] == '.' ? row : NULL;
    return NULL;
}

bool is_part_of_library(const char *name, const char *stem)
{
    const CudaLibrary *kind = cuda_library_of(name);
    return kind && str_eq(kind->stem, stem);
}

const char *version_in_library_name(const char *name)
{
    if (!is_dll_name(name))
        return str_behind(name, ".so.");
    const char *number = str_behind(name, "_");
    while (number && !char_is_digit(*number))
        number = str_behind(number, "_");
    return number ? str_until(number, "_.") : NULL;
}

const char *cuda_major_of_library(const char *name)
{
    enum { LEAST_WITH_MINOR = 30, LEAST_YEAR = 2000 };
    const CudaLibrary *kind = cuda_library_of(name);
    const char *version = kind && kind->tells_major ? version_in_library_name(name) : NULL;
    if (!version_is_valid(version))
        return NULL;
    /* cudart64_110.dll is of 11.0, and CUPTI's DLLs are named after a year. */
    long long number = version_part(version, 0);
    if (!is_dll_name(name) || number < LEAST_WITH_MINOR)
        return str_until(version, ".");
    return number < LEAST_YEAR ? str_format("%lld", number / 10) : NULL;
}

const char *dll_of_soname(const char *soname)
{
    const char *stem = str_until(str_or(str_after(soname, "lib"), soname), ".");
    const char *version = str_or(str_behind(soname, ".so."), "");
    const char *digits = str_replace(version, ".", "");
    if (!str_eq(stem, "nvrtc") && !str_eq(stem, "nvJitLink"))
        return str_format("%s64_%s.dll", stem, digits);
    return str_format("%s%s_%s%s_0.dll", stem, str_eq(stem, "nvrtc") ? "64" : "", digits,
                      version_length(version) < 2 ? "0" : "");
}

const char *cudnn_major_of(const char *name)
{
    if (is_dll_name(name))
        return str_starts(str_lower(name), "cudnn64_") ? version_in_library_name(name) : NULL;
    return str_after(name, "libcudnn.so.");
}

bool is_driver_library(const char *name)
{
    static const char *const dlls[] = {"nvcuda.dll",  "nvcuvid.dll", "nvencodeapi64.dll",
                                       "nvapi64.dll", "nvml.dll",    "nvofapi64.dll"};
    if (is_dll_name(name))
        return texts_have((Texts){dlls, COUNT_OF(dlls)}, str_lower(name));
    return str_starts(name, "libcuda.so") || str_starts(name, "libnvidia-") ||
           str_starts(name, "libnvcuvid.");
}

bool is_torch_library(const char *name)
{
    static const char *const stems[] = {"c10",           "c10_cuda",      "torch",
                                        "torch_cpu",     "torch_cuda",    "torch_python",
                                        "torch_cuda_cu", "torch_cuda_cpp"};
    bool is_dll = is_dll_name(name);
    const char *rest = is_dll ? str_lower(name) : str_after(name, "lib");
    for (size_t i = 0; rest && i < COUNT_OF(stems); i++)
        if (str_eq(str_after(rest, stems[i]), is_dll ? ".dll" : ".so"))
            return true;
    return false;
}

const SystemDll *system_dll_of(const char *name)
{
    FOR_ROWS (SystemDll, row, system_dlls)
        if (pattern_matches(row->dll, str_lower(name)))
            return row;
    return NULL;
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
