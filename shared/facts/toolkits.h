/* The CUDA toolkits of a distro, and what goes with them. */
#pragma once

#include "shared/facts/libraries.h"

typedef enum {
    LAYOUT_UNKNOWN,
    LAYOUT_FOLDER, /* Unpacked archives, or a copy. */
    LAYOUT_RUNFILE,
    LAYOUT_NVIDIA_PACKAGES,
    LAYOUT_WSL_PACKAGES, /* NVIDIA's, from its repository for WSL. */
    LAYOUT_DISTRIBUTION, /* The distribution's own, spread over /usr. */
    LAYOUT_CONDA,
    LAYOUT_WHEELS,
} ToolkitLayout;

typedef struct {
    const char *root; /* With links resolved. */
    const char *version;
    bool has_nvcc;
    bool is_default; /* /usr/local/cuda leads here. */
    ToolkitLayout layout;
    const char *package;
    bool is_dependency; /* Its nvcc only came along with a framework. */
} Toolkit;

/* A setting of the user's that leads, or should lead, to a toolkit. */
typedef struct {
    const char *variable;
    const char *value; /* For PATH, an nvcc, in their order; for the library path, one folder. */
    const char *root;  /* Empty if it leads to no toolkit. */
    Origin origin;
    bool is_chosen; /* It is the CUDA_HOME that wslcuda has set for the user. */
} ToolkitPointer;

/* The host compiler that the toolkit in use would start. */
typedef struct {
    Seen present;
    const char *path, *version;
    bool is_clang;
    bool lacks_cxx;         /* gcc without g++. */
    const char *newest;     /* The newest that the toolkit's own header accepts. */
    StrList clashes;        /* Functions that its glibc and the toolkit declare differently. */
    StrList other_versions; /* Of each /usr/bin/g++-N. */
} HostCompiler;

/* One installation of cuDNN or NCCL. */
typedef struct {
    const char *root; /* A toolkit, /usr, or a folder of a Python environment. */
    bool in_environment;
    const char *header, *header_version;
    const char *library, *library_version; /* The version has as many parts as the name tells. */
    const char *package;
    const char *cuda_major; /* Where the package tells it. */
    StrList missing_parts;  /* cuDNN's companion libraries. */
    StrList odd_parts;      /* Those of another version. */
} AddOn;

typedef struct {
    bool searched;
    LIST(AddOn) found;
    const char *repository; /* A package that only carries the real ones. */
} AddOns;

typedef struct {
    bool searched;
    LIST(Toolkit) found;
    LIST(ToolkitPointer) pointers;
    bool nvcc_is_stray_link; /* Started through such a link, nvcc misses its own headers. */
    bool nvcc_is_put_first;  /* Its folder stands before the system's own on PATH. */
    HostCompiler compiler;
    const char *glibc; /* The one whose headers a compiler would get. */
    AddOns cudnn, nccl;
    Origin source_with_old_key; /* An apt source of NVIDIA's with the retired key alone. */
} ToolkitFacts;

/* Whether it has a folder to itself, so that links can stand for it. */
bool toolkit_is_one_folder(const Toolkit *toolkit);

const Toolkit *toolkit_at(const ToolkitFacts *toolkits, const char *root);
const Toolkit *toolkit_by_default(const ToolkitFacts *toolkits);
const ToolkitPointer *toolkit_pointer(const ToolkitFacts *toolkits, const char *variable);

/* The one that a build would pick up: by PATH, by variable, the default, else the newest. */
const Toolkit *toolkit_in_use(const ToolkitFacts *toolkits);

extern const Schema toolkits_schema;
