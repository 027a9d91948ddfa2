#include "shared/facts/toolkits.h"

#include "shared/base/version.h"

bool toolkit_is_one_folder(const Toolkit *toolkit)
{
    return toolkit->layout != LAYOUT_DISTRIBUTION && toolkit->layout != LAYOUT_CONDA &&
           toolkit->layout != LAYOUT_WHEELS;
}

const Toolkit *toolkit_at(const ToolkitFacts *toolkits, const char *root)
{
    FOR_EACH (const Toolkit, toolkit, toolkits->found)
        if (str_eq(toolkit->root, root))
            return toolkit;
    return NULL;
}

const Toolkit *toolkit_by_default(const ToolkitFacts *toolkits)
{
    FOR_EACH (const Toolkit, toolkit, toolkits->found)
        if (toolkit->is_default)
            return toolkit;
    return NULL;
}

const ToolkitPointer *toolkit_pointer(const ToolkitFacts *toolkits, const char *variable)
{
    FOR_EACH (const ToolkitPointer, pointer, toolkits->pointers)
        if (str_eq(pointer->variable, variable))
            return pointer;
    return NULL;
}

const Toolkit *toolkit_in_use(const ToolkitFacts *toolkits)
{
    static const char *const variables[] = {"PATH", "CUDA_HOME", "CUDA_PATH"};
    for (size_t i = 0; i < COUNT_OF(variables); i++) {
        const ToolkitPointer *pointer = toolkit_pointer(toolkits, variables[i]);
        const Toolkit *toolkit = pointer ? toolkit_at(toolkits, pointer->root) : NULL;
        if (toolkit && toolkit->has_nvcc)
            return toolkit;
    }
    const Toolkit *best = NULL;
    FOR_EACH (const Toolkit, toolkit, toolkits->found)
        if (toolkit->has_nvcc && !toolkit->is_dependency &&
            (!best || toolkit->is_default ||
             (!best->is_default && version_compare(toolkit->version, best->version) > 0)))
            best = toolkit;
    return best;
}

static const char *const layout_names[] = {[LAYOUT_UNKNOWN] = "unknown",
                                           [LAYOUT_FOLDER] = "folder",
                                           [LAYOUT_RUNFILE] = "runfile",
                                           [LAYOUT_NVIDIA_PACKAGES] = "nvidia_packages",
                                           [LAYOUT_WSL_PACKAGES] = "wsl_packages",
                                           [LAYOUT_DISTRIBUTION] = "distribution",
                                           [LAYOUT_CONDA] = "conda",
                                           [LAYOUT_WHEELS] = "wheels",
                                           NULL};

/* clang-format off */
static const Schema toolkit_schema = SCHEMA(Toolkit,
    TEXT_FIELD(Toolkit, root),
    TEXT_FIELD(Toolkit, version),
    BOOL_FIELD(Toolkit, has_nvcc),
    BOOL_FIELD(Toolkit, is_default),
    ENUM_FIELD(Toolkit, layout, layout_names),
    TEXT_FIELD(Toolkit, package),
    BOOL_FIELD(Toolkit, is_dependency));

static const Schema pointer_schema = SCHEMA(ToolkitPointer,
    TEXT_FIELD(ToolkitPointer, variable),
    TEXT_FIELD(ToolkitPointer, value),
    TEXT_FIELD(ToolkitPointer, root),
    RECORD_FIELD(ToolkitPointer, origin, origin_schema),
    BOOL_FIELD(ToolkitPointer, is_chosen));

static const Schema compiler_schema = SCHEMA(HostCompiler,
    SEEN_FIELD(HostCompiler, present),
    TEXT_FIELD(HostCompiler, path),
    TEXT_FIELD(HostCompiler, version),
    BOOL_FIELD(HostCompiler, is_clang),
    BOOL_FIELD(HostCompiler, lacks_cxx),
    TEXT_FIELD(HostCompiler, newest),
    TEXTS_FIELD(HostCompiler, clashes),
    TEXTS_FIELD(HostCompiler, other_versions));

static const Schema add_on_schema = SCHEMA(AddOn,
    TEXT_FIELD(AddOn, root),
    BOOL_FIELD(AddOn, in_environment),
    TEXT_FIELD(AddOn, header),
    TEXT_FIELD(AddOn, header_version),
    TEXT_FIELD(AddOn, library),
    TEXT_FIELD(AddOn, library_version),
    TEXT_FIELD(AddOn, package),
    TEXT_FIELD(AddOn, cuda_major),
    TEXTS_FIELD(AddOn, missing_parts),
    TEXTS_FIELD(AddOn, odd_parts));

static const Schema add_ons_schema = SCHEMA(AddOns,
    BOOL_FIELD(AddOns, searched),
    RECORDS_FIELD(AddOns, found, add_on_schema),
    TEXT_FIELD(AddOns, repository));

const Schema toolkits_schema = SCHEMA(ToolkitFacts,
    BOOL_FIELD(ToolkitFacts, searched),
    RECORDS_FIELD(ToolkitFacts, found, toolkit_schema),
    RECORDS_FIELD(ToolkitFacts, pointers, pointer_schema),
    BOOL_FIELD(ToolkitFacts, nvcc_is_stray_link),
    BOOL_FIELD(ToolkitFacts, nvcc_is_put_first),
    RECORD_FIELD(ToolkitFacts, compiler, compiler_schema),
    TEXT_FIELD(ToolkitFacts, glibc),
    RECORD_FIELD(ToolkitFacts, cudnn, add_ons_schema),
    RECORD_FIELD(ToolkitFacts, nccl, add_ons_schema),
    RECORD_FIELD(ToolkitFacts, source_with_old_key, origin_schema));
/* clang-format on */
