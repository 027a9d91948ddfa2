/* What a build of TensorFlow from source would meet. Only `build` measures it. */
#pragma once

#include "shared/facts/host.h"

/* What a checkout says of itself. */
typedef struct {
    const char *folder, *version;
    bool is_hermetic;     /* Bazel downloads CUDA and cuDNN. */
    bool brings_compiler; /* And the C++ compiler. */
    bool has_cuda_nvcc;   /* The config that lets nvcc compile beside clang. */
    bool links_with_lld, uses_patchelf;
    const char *bazel; /* From .bazelversion. */
    const char *oldest_bazel, *newest_bazel;
    const char *default_cuda, *default_cudnn;
    StrList known_cuda;     /* Empty if the list is not in the checkout. */
    StrList locked_pythons; /* Those for which Bazel gets the packages itself. */
    StrList pins;           /* The wheel's requirements that can rule out a Python. */
    bool has_crlf, is_on_windows_drive, is_read_only;
    bool was_built; /* Bazel has output from an earlier run. */
} Checkout;

typedef struct {
    const char *path;
    const char *version; /* Empty for Bazelisk, which fetches the one that is needed. */
    bool is_bazelisk;
} Bazel;

typedef struct {
    const char *cc, *cxx;
    const char *version;
    bool is_clang;
} Compiler;

/* The user's choice or the default comes first, then the others from newest to oldest. */
typedef LIST(Compiler) Compilers;

/* What this process may use, which a container or a batch system can limit. */
typedef struct {
    long long memory_bytes, processors;
} Capacity;

/* An installed toolkit, as ./configure would search it. */
typedef struct {
    const char *wanted; /* By --cuda. */
    const char *root, *version;
    const char *newest_gcc; /* By its own header. */
    StrList search_roots;   /* Every folder that has a part. */
    StrList lacking;        /* Files that none has. */
    const char *moved_cublas;
    const char *cudnn_root, *nccl_root;
} BuildToolkit;

typedef struct {
    bool searched;
    Checkout checkout;
    Bazel bazel;
    Packages packages; /* Those that any release needs. */
    Seen python_headers;
    const char *uv, *conda;
    StrList lacking_tools;
    bool has_apt;
    BuildToolkit toolkit;
    StrList capabilities;    /* Given by the user, in place of the driver's. */
    const char *wanted_nccl; /* The user's TF_NCCL_VERSION. */
    Compilers compilers;
    Capacity capacity;
    const char *output_folder; /* Bazel's. */
    Volume output_volume;
} BuildFacts;

extern const Schema build_facts_schema;
