/* What the records and build files of an environment's GPU packages say, apart from binaries. */
#pragma once

#include "shared/facts/package.h"

/* An installed package that has a row in known_packages. */
typedef struct {
    const char *descriptor; /* That row's name. */
    Package record;         /* Without its requirements. */
    StrList required_by;
    Seen for_cuda;
    const char *cuda, *torch; /* What it was built for, where a file states that. */
    bool is_prebuilt_in_part; /* Those two hold only for some of its operators. */
    StrList cuda_binaries;    /* Those that its per_cuda_binary matches. */
} DescribedPackage;

/* A GPU package's requirement on another, which the installed version does not meet. */
typedef struct {
    Package owner, found;
    const char *specifier;
} UnmetPin;

/* GPU packages in one site that install the same files. */
typedef struct {
    Packages packages;
    const char *file;    /* One of those, below the site. Empty where only a descriptor tells. */
    StrList intact;      /* The names of those whose own copies are there, and */
    StrList overwritten; /* of those whose copies are not. Neither has one that does not tell. */
} Twins;

typedef struct {
    LIST(DescribedPackage) described;
    LIST(UnmetPin) unmet_pins;
    LIST(Twins) twins;
    StrList variables; /* As NAME=value: those that the descriptors name, and that are set. */
} PackageRecords;

/* The NVVM that a package would load to make PTX. */
typedef struct {
    Seen present;
    const char *cuda;
    const char *toolkit; /* Its root. Empty if a package of the environment brings it. */
    Package package;
    const char *linker_cuda; /* That of nvJitLink; empty if there is none. */
} Nvvm;

/* What a package finds when it compiles as it runs. Each is looked for only if one needs it. */
typedef struct {
    Seen c_compiler;
    const char *cc; /* The variable of that name. */
    Seen python_headers;
    const char *headers_folder;
    Seen ninja;
    Nvvm nvvm;
    const char *cuda_extension; /* The current folder's setup.py, if it builds one for PyTorch. */
} RunTimeTools;

/* Returns NULL if it is not set. */
const char *records_variable(const PackageRecords *records, const char *name);

extern const Schema package_records_schema, run_time_tools_schema;
