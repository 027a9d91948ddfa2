#include "shared/facts/package_records.h"

const char *records_variable(const PackageRecords *records, const char *name)
{
    FOR_EACH (const char *, setting, records->variables)
        if (str_eq(str_until(*setting, "="), name))
            return str_behind(*setting, "=");
    return NULL;
}

/* clang-format off */
static const Schema described_schema = SCHEMA(DescribedPackage,
    TEXT_FIELD(DescribedPackage, descriptor),
    RECORD_FIELD(DescribedPackage, record, package_schema),
    TEXTS_FIELD(DescribedPackage, required_by),
    SEEN_FIELD(DescribedPackage, for_cuda),
    TEXT_FIELD(DescribedPackage, cuda),
    TEXT_FIELD(DescribedPackage, torch),
    BOOL_FIELD(DescribedPackage, is_prebuilt_in_part),
    TEXTS_FIELD(DescribedPackage, cuda_binaries));

static const Schema pin_schema = SCHEMA(UnmetPin,
    RECORD_FIELD(UnmetPin, owner, package_schema),
    RECORD_FIELD(UnmetPin, found, package_schema),
    TEXT_FIELD(UnmetPin, specifier));

static const Schema twins_schema = SCHEMA(Twins,
    RECORDS_FIELD(Twins, packages, package_schema),
    TEXT_FIELD(Twins, file),
    TEXTS_FIELD(Twins, intact),
    TEXTS_FIELD(Twins, overwritten));

const Schema package_records_schema = SCHEMA(PackageRecords,
    RECORDS_FIELD(PackageRecords, described, described_schema),
    RECORDS_FIELD(PackageRecords, unmet_pins, pin_schema),
    RECORDS_FIELD(PackageRecords, twins, twins_schema),
    TEXTS_FIELD(PackageRecords, variables));

static const Schema nvvm_schema = SCHEMA(Nvvm,
    SEEN_FIELD(Nvvm, present),
    TEXT_FIELD(Nvvm, cuda),
    TEXT_FIELD(Nvvm, toolkit),
    RECORD_FIELD(Nvvm, package, package_schema),
    TEXT_FIELD(Nvvm, linker_cuda));

const Schema run_time_tools_schema = SCHEMA(RunTimeTools,
    SEEN_FIELD(RunTimeTools, c_compiler),
    TEXT_FIELD(RunTimeTools, cc),
    SEEN_FIELD(RunTimeTools, python_headers),
    TEXT_FIELD(RunTimeTools, headers_folder),
    SEEN_FIELD(RunTimeTools, ninja),
    RECORD_FIELD(RunTimeTools, nvvm, nvvm_schema),
    TEXT_FIELD(RunTimeTools, cuda_extension));
/* clang-format on */
