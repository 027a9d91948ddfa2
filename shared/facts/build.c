#include "shared/facts/build.h"

/* clang-format off */
static const Schema checkout_schema = SCHEMA(Checkout,
    TEXT_FIELD(Checkout, folder),
    TEXT_FIELD(Checkout, version),
    BOOL_FIELD(Checkout, is_hermetic),
    BOOL_FIELD(Checkout, brings_compiler),
    BOOL_FIELD(Checkout, has_cuda_nvcc),
    BOOL_FIELD(Checkout, links_with_lld),
    BOOL_FIELD(Checkout, uses_patchelf),
    TEXT_FIELD(Checkout, bazel),
    TEXT_FIELD(Checkout, oldest_bazel),
    TEXT_FIELD(Checkout, newest_bazel),
    TEXT_FIELD(Checkout, default_cuda),
    TEXT_FIELD(Checkout, default_cudnn),
    TEXTS_FIELD(Checkout, known_cuda),
    TEXTS_FIELD(Checkout, locked_pythons),
    TEXTS_FIELD(Checkout, pins),
    BOOL_FIELD(Checkout, has_crlf),
    BOOL_FIELD(Checkout, is_on_windows_drive),
    BOOL_FIELD(Checkout, is_read_only),
    BOOL_FIELD(Checkout, was_built));

static const Schema bazel_schema = SCHEMA(Bazel,
    TEXT_FIELD(Bazel, path),
    TEXT_FIELD(Bazel, version),
    BOOL_FIELD(Bazel, is_bazelisk));

static const Schema compiler_schema = SCHEMA(Compiler,
    TEXT_FIELD(Compiler, cc),
    TEXT_FIELD(Compiler, cxx),
    TEXT_FIELD(Compiler, version),
    BOOL_FIELD(Compiler, is_clang));

static const Schema capacity_schema = SCHEMA(Capacity,
    NUMBER_FIELD(Capacity, memory_bytes),
    NUMBER_FIELD(Capacity, processors));

static const Schema toolkit_schema = SCHEMA(BuildToolkit,
    TEXT_FIELD(BuildToolkit, wanted),
    TEXT_FIELD(BuildToolkit, root),
    TEXT_FIELD(BuildToolkit, version),
    TEXT_FIELD(BuildToolkit, newest_gcc),
    TEXTS_FIELD(BuildToolkit, search_roots),
    TEXTS_FIELD(BuildToolkit, lacking),
    TEXT_FIELD(BuildToolkit, moved_cublas),
    TEXT_FIELD(BuildToolkit, cudnn_root),
    TEXT_FIELD(BuildToolkit, nccl_root));

const Schema build_facts_schema = SCHEMA(BuildFacts,
    BOOL_FIELD(BuildFacts, searched),
    RECORD_FIELD(BuildFacts, checkout, checkout_schema),
    RECORD_FIELD(BuildFacts, bazel, bazel_schema),
    RECORDS_FIELD(BuildFacts, packages, package_schema),
    SEEN_FIELD(BuildFacts, python_headers),
    TEXT_FIELD(BuildFacts, uv),
    TEXT_FIELD(BuildFacts, conda),
    TEXTS_FIELD(BuildFacts, lacking_tools),
    BOOL_FIELD(BuildFacts, has_apt),
    RECORD_FIELD(BuildFacts, toolkit, toolkit_schema),
    TEXTS_FIELD(BuildFacts, capabilities),
    TEXT_FIELD(BuildFacts, wanted_nccl),
    RECORDS_FIELD(BuildFacts, compilers, compiler_schema),
    RECORD_FIELD(BuildFacts, capacity, capacity_schema),
    TEXT_FIELD(BuildFacts, output_folder),
    RECORD_FIELD(BuildFacts, output_volume, volume_schema));
/* clang-format on */
