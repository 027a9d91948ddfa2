/* Which toolkit goes with the packages of an environment, and whether they need one at all. */
#pragma once

#include "shared/checks/software/software.h"

/* In rising order. */
typedef enum {
    NEED_UNKNOWN,  /* No package tells. */
    NEED_NONE,     /* It runs without, and extensions for it would be compiled with that CUDA. */
    NEED_MET,      /* It loads libraries from a toolkit. */
    NEED_COMPILER, /* It starts nvcc as it runs. */
    NEED_LACKING,  /* It lacks libraries that a toolkit has. */
} NeedLevel;

typedef struct {
    NeedLevel level;
    const char *package; /* As it is shown. */
    const char *check;   /* The one that judges that need. */
    const char *cuda;    /* The major alone where no more is told. */
    const char *cudnn;   /* May be empty. */
    const char *root;    /* Of the package's environment. */
} ToolkitNeed;

/* The most pressing one that this driver and GPU allow. If the active environment tells nothing,
 * the current folder's may, or another that cannot do without a toolkit. */
ToolkitNeed toolkit_need(const DistroFacts *distro, const Constraints *constraints);

/* Gives a wish for CUDA that names no version the one that the environment needs. Returns a
 * sentence on why, or NULL if it changes nothing. */
const char *wishes_match_environment(Wishes *wishes, const DistroFacts *distro,
                                     const Constraints *constraints);

/* The names of the frameworks and other GPU packages, CPU builds included. */
StrList gpu_package_names(const PythonFacts *python);
