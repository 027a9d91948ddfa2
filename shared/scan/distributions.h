/* Every package of an environment with its native files, from the records of pip, uv and conda. */
#pragma once

#include "shared/facts/python.h"
#include "shared/loader/file_cache.h"

typedef struct {
    const char *name; /* Normalised. Its name for pip, where conda has another. */
    const char *version;
    const char *site; /* For a package of conda's with no part in Python, the environment's root. */
    bool from_conda;
    StrList files;        /* Libraries and conda's programs. Relative to the site, or absolute. */
    StrList requirements; /* Its Requires-Dist lines, without those of extras. */
    bool has_gpu_code;    /* One of those files has kernels or needs CUDA. */
} Distribution;

/* In the order of import. A name comes twice if it is installed twice. */
typedef LIST(Distribution) Distributions;

/* What a package holds is kept in the cache for as long as its record stays the same. */
Distributions distributions_read(FileCache *cache, const Environment *environment, StrList sites);

const char *distribution_file(const Distribution *distribution, const char *file);
