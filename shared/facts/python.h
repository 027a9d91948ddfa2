/* A Python environment and its GPU frameworks, as their files describe them. */
#pragma once

#include "shared/facts/binaries.h"
#include "shared/facts/descriptors.h"
#include "shared/facts/package_records.h"

typedef enum { ENV_UNKNOWN, ENV_SYSTEM, ENV_VENV, ENV_UV, ENV_CONDA, ENV_PYENV } EnvironmentKind;

extern const char *const environment_kind_names[];

typedef struct {
    const char *root;
    EnvironmentKind kind;
    const char *python_version;
    StrList frameworks; /* Their modules. */
} Environment;

/* Whether it is known, and not the system's own Python. */
static inline bool environment_is_apart(const Environment *environment)
{
    return environment->kind != ENV_UNKNOWN && environment->kind != ENV_SYSTEM;
}

typedef struct {
    Seen installed;
    const char *version; /* With its build, as in 2.8.0+cu128. */
    const char *folder;  /* Empty for an editable installation. */
    bool from_conda;
    Seen for_cuda;
    bool for_rocm;
    const char *cuda, *cudnn; /* The major alone where no more is told. */
    StrList targets;          /* "sm_80" is machine code; "compute_90" is that and PTX. */
    Libraries libraries;
    const char *shadowed_by; /* What Python would import in its place. */
    Seen finds_libdevice, finds_ptxas;
    const char *libdevice, *ptxas; /* Copies at hand that it does not find. */
} Framework;

/* A library that a package beside the frameworks opens. */
typedef struct {
    const char *package;
    Library library;
} PackageNeed;

/* Where packages come from. */
typedef struct {
    bool in_china;
    const char *torch_index;   /* Empty for PyTorch's own, or its mirror in China. */
    bool is_offline;           /* Not stored. */
    const char *conda_channel; /* Empty for conda-forge itself, or its mirror in China. */
} PackageSources;

typedef struct {
    bool searched;
    const char *error;       /* Why --env names no environment. */
    Environment environment; /* Its root is empty if there is no Python. */
    const char *python;      /* The interpreter. */
    bool python_is_missing;  /* A venv outlived the Python that made it. */
    Seen has_pip;            /* Looked for only in an environment of uv's. */
    const char *uv;          /* The program, for such a one without pip. */
    PackageSources sources;
    bool is_active;
    bool activation_unclear;    /* It sets paths by commands, which a look cannot follow. */
    StrList sites;              /* In the order of import. */
    Packages packages;          /* Only those that bear on the GPU, in that order. */
    StrList leftovers;          /* What an interrupted pip left behind. */
    LIST(Framework) frameworks; /* One for each descriptor, or none. */
    LIST(PackageNeed) needs;
    bool is_scanned;         /* The binaries of its packages were read. */
    ScannedPackages scanned; /* The frameworks among them too. */
    PackageRecords records;
    RunTimeTools tools;
    LIST(Environment) others;
} PythonFacts;

/* Never NULL: a framework that was not looked for is zeroed. */
const Framework *python_framework(const PythonFacts *python, const GpuPackage *descriptor);

/* Returns the one that Python would import, or NULL. */
const Package *package_find(Packages packages, const char *name);

/* Whether a site or a package's folder lies in the environment, where its pip may change it. */
bool package_is_of_environment(const PythonFacts *python, const char *folder);

/* Finds one of NVIDIA's wheels, with or without the ending that names the CUDA major. */
const Package *package_find_wheel(Packages packages, const char *name, const char *cuda);

extern const Schema python_schema, framework_schema;
