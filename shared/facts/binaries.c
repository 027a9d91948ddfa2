#include "shared/facts/binaries.h"

const ScannedPackage *scanned_package_find(ScannedPackages packages, const char *name)
{
    FOR_EACH (const ScannedPackage, package, packages)
        if (str_eq(package->descriptor, name) || str_eq(package->name, name))
            return package;
    return NULL;
}

/* clang-format off */
static const Schema group_schema = SCHEMA(KernelGroup,
    TEXTS_FIELD(KernelGroup, targets),
    TEXT_FIELD(KernelGroup, ptx_version),
    NUMBER_FIELD(KernelGroup, count));

static const Schema kernel_file_schema = SCHEMA(KernelFile,
    TEXT_FIELD(KernelFile, path),
    RECORDS_FIELD(KernelFile, groups, group_schema),
    BOOL_FIELD(KernelFile, is_essential));

static const Schema symbol_schema = SCHEMA(MissingSymbol,
    TEXT_FIELD(MissingSymbol, needed_by),
    TEXT_FIELD(MissingSymbol, library),
    TEXT_FIELD(MissingSymbol, symbol),
    TEXT_FIELD(MissingSymbol, version),
    NUMBER_FIELD(MissingSymbol, count));

static const Schema idle_schema = SCHEMA(IdleFile,
    TEXT_FIELD(IdleFile, path),
    TEXT_FIELD(IdleFile, lacks));

const Schema loaded_code_schema = SCHEMA(LoadedCode,
    SEEN_FIELD(LoadedCode, for_cuda),
    TEXT_FIELD(LoadedCode, cuda),
    BOOL_FIELD(LoadedCode, needs_torch),
    BOOL_FIELD(LoadedCode, is_assumed),
    BOOL_FIELD(LoadedCode, may_add_folders),
    TEXTS_FIELD(LoadedCode, missing_folders),
    RECORDS_FIELD(LoadedCode, libraries, library_schema),
    RECORDS_FIELD(LoadedCode, missing_symbols, symbol_schema),
    TEXT_FIELD(LoadedCode, refused_for_stack),
    RECORDS_FIELD(LoadedCode, kernels, kernel_file_schema),
    RECORDS_FIELD(LoadedCode, idle_files, idle_schema),
    TEXTS_FIELD(LoadedCode, unreadable));

const Schema scanned_package_schema = SCHEMA(ScannedPackage,
    TEXT_FIELD(ScannedPackage, name),
    TEXT_FIELD(ScannedPackage, descriptor),
    TEXT_FIELD(ScannedPackage, version),
    TEXT_FIELD(ScannedPackage, site),
    BOOL_FIELD(ScannedPackage, from_conda),
    RECORD_FIELD(ScannedPackage, code, loaded_code_schema));
/* clang-format on */
