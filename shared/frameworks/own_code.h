/* What a descriptor cannot say in data. A package has at most one file here, and most need none. */
#pragma once

#include "shared/facts/python.h"

/* For a package that a plan may compile where no wheel fits. */
typedef struct {
    void (*cuda_range)(const char *version, const char **first_cuda, const char **last_cuda);
    bool (*needs_toolkit)(const char *version);
    /* To paste. The capabilities are empty if the GPU is not known. */
    StrList (*commands)(const char *version, const char *cuda, StrList capabilities,
                        bool on_windows);
} SourceRoute;

/* Any member may be NULL. */
typedef struct {
    /* Adds what the package's own files say of its build. Its record or its folder may be missing.
     * Without this, the label of its version tells, as in +cu128. */
    void (*read_build)(const Package *record, Packages packages, Framework *framework);

    /* Returns a note if compiling its PTX is reported to fail on that GPU, else NULL. */
    const char *(*ptx_failure_note)(const char *cuda, int sm);

    const SourceRoute *source_route;
} OwnCode;

/* Never NULL. */
const OwnCode *own_code_of(const GpuPackage *descriptor);

extern const OwnCode torch_code, tensorflow_code, jax_code;

void torch_version_parse(const char *text, Framework *torch);
void tensorflow_build_info_parse(const char *text, Framework *tensorflow);

/* The CUDA releases that this TensorFlow's source is known to compile with. */
void tensorflow_source_range(const char *version, const char **first_cuda, const char **last_cuda);
