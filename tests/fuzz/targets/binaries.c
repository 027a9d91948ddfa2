/* Binaries, the records that list them, and the cache of what was read. */
#include "tests/fuzz/fuzz.h"

#include "shared/binary/kernels.h"
#include "shared/binary/pe.h"
#include "shared/compat/cuda_libraries.h"
#include "shared/os/files.h"
#include "shared/scan/scan.h"
#include "wsl/loader/elf.h"

#include <string.h>

static bool read_input(void *file, void *data, size_t size, unsigned long long offset)
{
    const Bytes *input = file;
    REQUIRE(offset <= input->size && size <= input->size - offset);
    memcpy(data, input->data + offset, size);
    return true;
}

FUZZ_TARGET(fatbin)
{
    KernelGroups groups;
    bool is_read = fatbin_read((Section){read_input, &input, 0, input.size}, FATBIN_WHOLE, &groups);
    REQUIRE(is_read || groups.count == 0);
    FOR_EACH (const KernelGroup, group, groups)
        REQUIRE(group->count > 0 && group->targets.count > 0);
    REQUIRE((kernels_fit(groups, 89, "12.4") == KERNELS_UNKNOWN) == (groups.count == 0));
    REQUIRE(kernels_main_targets(groups).count <= kernels_targets(groups).count);
}

FUZZ_TARGET(pe)
{
    BinaryFile file = pe_read(input);
    KernelGroups groups;
    bool is_read = pe_kernels(input, FATBIN_WHOLE, &groups);
    REQUIRE(groups.count == 0 || (is_read && file.has_kernels));
    REQUIRE(file.state == BINARY_USABLE || (!is_read && file.needed.count == 0));
    FOR_EACH (const char *, dll, file.needed) {
        StrList names = pe_imports_from(input, *dll);
        REQUIRE(pe_lacking_exports(input, names).count <= names.count);
        cuda_major_of_library(*dll);
    }
}

static Scan *scan_of(const PythonFacts *python)
{
    Loader loader = loader_for(STRLIST("LD_LIBRARY_PATH=/lib"), NULL);
    return scan_begin(
        mem_copy(&loader, sizeof loader), python, (StrList){0},
        distributions_read(loader.binaries->cache, &python->environment, python->sites));
}

/* The file also stands for the library that it needs, so that its symbols are looked up. */
FUZZ_TARGET(elf_loading)
{
    machine_add_file("/libk.so", input);
    machine_add_file("/lib/libcudart.so.12", input);
    LoadedCode code = scan_file(scan_of(&(PythonFacts){0}), "/libk.so");
    FOR_EACH (const MissingSymbol, missing, code.missing_symbols)
        REQUIRE(library_find(code.libraries, missing->library));
    REQUIRE(!elf_read("/libk.so").is_garbled || code.unreadable.count > 0);
}

FUZZ_TARGET(native_records)
{
    machine_add_files(input);
    PythonFacts python = {.environment = {.root = "/env", .kind = ENV_CONDA},
                          .sites = STRLIST("/env/lib/site-packages")};
    const Scan *scan = scan_of(&python);
    ScannedPackages packages = scan_list_packages(scan);
    FOR_EACH (const ScannedPackage, package, packages) {
        REQUIRE(package->name && package->version);
        scan_package(scan, package);
    }
}

/* The checksum is made right, or no input would get past it. */
FUZZ_TARGET(file_cache)
{
    Buffer stored = {0};
    buffer_add_text(&stored, str_format("wslcuda " WSLCUDA_VERSION " binaries %d %08x\n",
                                        FILE_CACHE_FORMAT, bytes_hash(input)));
    buffer_add_bytes(&stored, input);
    machine_add_file(
        str_format("/home/me/.cache/wslcuda/binaries/%08x", bytes_hash(bytes_of("/env"))),
        buffer_bytes(&stored));
    Binaries *binaries = binaries_open("/env");
    StrList values;
    REQUIRE(input.size == 0 || file_cache_get(binaries->cache, input.data, &values));
    KernelGroups groups;
    binary_kernels(binaries, &(Binary){.identity = "x", .path = "/x"}, FATBIN_WHOLE, &groups);
    kernels_fit(groups, 89, "12.4");
}
