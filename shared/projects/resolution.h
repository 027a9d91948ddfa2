/* What pip, uv, conda or pixi would install, read from their answers. */
#pragma once

#include "shared/base/bytes.h"
#include "shared/base/str.h"

typedef struct {
    const char *name;    /* Normalised, if it is pip's. */
    const char *version; /* With its build, as in 2.8.0+cu128. Empty for a checkout. */
    bool is_of_conda;
    bool is_direct;     /* The project names its address. */
    const char *build;  /* conda's. */
    const char *wanted; /* The versions that pixi's manifest allows; may be NULL. */
} ResolvedPackage;

typedef struct {
    LIST(ResolvedPackage) packages;
    const char *python; /* "3.11"; NULL if the answer does not tell. */
} Resolution;

/* Of `pip install --report`, `micromamba create --json` and `pixi list --json`. */
Error resolution_of_pip(Bytes report, Resolution *resolution);
Error resolution_of_conda(Bytes answer, Resolution *resolution);
Error resolution_of_pixi(Bytes answer, Resolution *resolution);

/* Of what uv says in a dry run. */
Resolution resolution_of_uv(const char *said);

/* Each returns NULL if there is none. */
const ResolvedPackage *resolved_by_pip(const Resolution *resolution, const char *name);
const ResolvedPackage *resolved_by_conda(const Resolution *resolution, const char *name);

/* The CUDA of pip's packages, by NVIDIA's runtime among them; or NULL. */
const char *resolved_runtime(const Resolution *resolution);
