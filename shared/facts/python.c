#include "shared/facts/python.h"

#include "shared/base/version.h"
#include "shared/os/files.h"

const char *const environment_kind_names[] = {[ENV_UNKNOWN] = "unknown",
                                              [ENV_SYSTEM] = "system",
                                              [ENV_VENV] = "venv",
                                              [ENV_UV] = "uv",
                                              [ENV_CONDA] = "conda",
                                              [ENV_PYENV] = "pyenv",
                                              NULL};

const Framework *python_framework(const PythonFacts *python, const GpuPackage *descriptor)
{
    static const Framework unknown;
    size_t index = descriptor_index(descriptor);
    return index < python->frameworks.count ? &python->frameworks.items[index] : &unknown;
}

const Package *package_find(Packages packages, const char *name)
{
    FOR_EACH (const Package, package, packages)
        if (str_eq(package->name, name))
            return package;
    return NULL;
}

bool package_is_of_environment(const PythonFacts *python, const char *folder)
{
    return python->environment.kind != ENV_SYSTEM &&
           !str_empty(path_relative(python->environment.root, folder));
}

const Package *package_find_wheel(Packages packages, const char *name, const char *cuda)
{
    const Package *found =
        package_find(packages, str_format("%s-cu%lld", name, version_part(cuda, 0)));
    return found ? found : package_find(packages, name);
}

/* clang-format off */
static const Schema environment_schema = SCHEMA(Environment,
    TEXT_FIELD(Environment, root),
    ENUM_FIELD(Environment, kind, environment_kind_names),
    TEXT_FIELD(Environment, python_version),
    TEXTS_FIELD(Environment, frameworks));

const Schema package_schema = SCHEMA(Package,
    TEXT_FIELD(Package, name),
    TEXT_FIELD(Package, version),
    TEXT_FIELD(Package, site),
    BOOL_FIELD(Package, from_conda),
    TEXTS_FIELD(Package, requirements));

const Schema framework_schema = SCHEMA(Framework,
    SEEN_FIELD(Framework, installed),
    TEXT_FIELD(Framework, version),
    TEXT_FIELD(Framework, folder),
    BOOL_FIELD(Framework, from_conda),
    SEEN_FIELD(Framework, for_cuda),
    BOOL_FIELD(Framework, for_rocm),
    TEXT_FIELD(Framework, cuda),
    TEXT_FIELD(Framework, cudnn),
    TEXTS_FIELD(Framework, targets),
    RECORDS_FIELD(Framework, libraries, library_schema),
    TEXT_FIELD(Framework, shadowed_by),
    SEEN_FIELD(Framework, finds_libdevice),
    SEEN_FIELD(Framework, finds_ptxas),
    TEXT_FIELD(Framework, libdevice),
    TEXT_FIELD(Framework, ptxas));

static const Schema need_schema = SCHEMA(PackageNeed,
    TEXT_FIELD(PackageNeed, package),
    RECORD_FIELD(PackageNeed, library, library_schema));

static const Schema sources_schema = SCHEMA(PackageSources,
    BOOL_FIELD(PackageSources, in_china),
    TEXT_FIELD(PackageSources, torch_index),
    TEXT_FIELD(PackageSources, conda_channel));

const Schema python_schema = SCHEMA(PythonFacts,
    BOOL_FIELD(PythonFacts, searched),
    TEXT_FIELD(PythonFacts, error),
    RECORD_FIELD(PythonFacts, environment, environment_schema),
    TEXT_FIELD(PythonFacts, python),
    BOOL_FIELD(PythonFacts, python_is_missing),
    SEEN_FIELD(PythonFacts, has_pip),
    TEXT_FIELD(PythonFacts, uv),
    RECORD_FIELD(PythonFacts, sources, sources_schema),
    BOOL_FIELD(PythonFacts, is_active),
    BOOL_FIELD(PythonFacts, activation_unclear),
    TEXTS_FIELD(PythonFacts, sites),
    RECORDS_FIELD(PythonFacts, packages, package_schema),
    TEXTS_FIELD(PythonFacts, leftovers),
    NAMED_RECORDS_FIELD(PythonFacts, frameworks, framework_schema, descriptor_names),
    RECORDS_FIELD(PythonFacts, needs, need_schema),
    BOOL_FIELD(PythonFacts, is_scanned),
    RECORDS_FIELD(PythonFacts, scanned, scanned_package_schema),
    RECORD_FIELD(PythonFacts, records, package_records_schema),
    RECORD_FIELD(PythonFacts, tools, run_time_tools_schema),
    RECORDS_FIELD(PythonFacts, others, environment_schema));
/* clang-format on */
