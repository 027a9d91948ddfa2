/* The indexes that a project names for uv, Poetry and pixi, as lines like those of indexes.h. */
#pragma once

#include "wsl/python/watched.h"

/* A line for one package. Its version is NULL if any is meant. */
typedef struct {
    const char *package, *version, *option;
} PackageIndex;

typedef LIST(PackageIndex) PackageIndexes;

typedef struct {
    StrList general;
    StrList of_uv; /* These hold only where uv installs. */
    PackageIndexes of_packages;
} ProjectIndexes;

/* From pyproject.toml, uv.toml, pixi.toml, the lock files and requirements.txt. */
ProjectIndexes project_indexes(Watched *watched, const char *folder);
