/* Every way in which pip, uv, Poetry and pixi are told of an index. All give lines of pins, with
 * their secrets. Of several --index-url lines, the last one counts. */
#pragma once

#include "wsl/python/watched.h"

typedef struct {
    StrList of_files;
    StrList of_variables; /* With those of a file that only a variable names. */
} ToolIndexes;

/* What holds for all of a user's environments. */
typedef struct {
    ToolIndexes pip, uv;
} UserIndexes;

UserIndexes user_indexes(StrList variables);

/* Those of one pip.conf. */
StrList pip_conf_options(const char *text);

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

/* Those of one uv.toml. */
StrList uv_toml_options(const char *text, const char *folder);

/* Adds "--OPTION ADDRESS". A folder becomes file://, and a relative one lies in `base`; without a
 * base it is passed over. */
void add_option(StrList *lines, const char *option, const char *value, const char *base);
