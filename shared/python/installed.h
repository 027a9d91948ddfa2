/* Every package of an environment with its files, as the records of pip, uv and conda tell them. */
#pragma once

#include "shared/base/index.h"
#include "shared/base/requirement.h"

/* All paths are relative to the environment's root. */
typedef struct {
    const char *name; /* Normalised. */
    const char *version;
    bool from_conda;
    StrList records; /* The files that describe it. Several, if it was installed twice over. */
    StrList files;
} InstalledPackage;

typedef struct {
    const char *root;
    StrList sites;
    LIST(InstalledPackage) packages;
    Index by_name, by_file;
} Installed;

typedef LIST(Requirement) Requirements;

/* A record that cannot be read is noted in read_errors.h. */
Installed installed_read(const char *root);

/* Both may return NULL. Of several owners, the last one is given. */
const InstalledPackage *installed_named(const Installed *installed, const char *name);
const InstalledPackage *installed_owner(const Installed *installed, const char *path);

/* Returns the path's first name below a site-packages, with the site in front, or NULL. */
const char *installed_site_entry(const Installed *installed, const char *path);

Requirements installed_requirements(const Installed *installed, const InstalledPackage *package);
