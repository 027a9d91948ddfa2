/* All that a profile needs of one environment, read from its files. No program is started. */
#pragma once

#include "shared/facts/inventory.h"
#include "shared/indexes/indexes.h"
#include "wsl/python/project_indexes.h"

typedef struct {
    InventoryEnvironment listed;
    InventoryCheckouts checkouts;
    Watched watched;
} EnvironmentRecord;

/* Returns false if its packages cannot be listed. */
bool environment_record_read(const Environment *environment, const char *site,
                             const UserIndexes *indexes, EnvironmentRecord *record);

/* Its parts. */

/* A package that was installed by its name, which leaves no word of where it was found. */
typedef struct {
    const char *name, *version;
    const char *record; /* Its .dist-info. */
} NamedPackage;

typedef struct {
    LIST(NamedPackage) by_name;
    bool has_used_uv, has_used_poetry;
} PipPackages;

void add_conda_pins(EnvironmentRecord *record, const char *root);

/* `entries` are the names in the site. It comes after conda's pins. */
PipPackages add_pip_pins(EnvironmentRecord *record, StrList entries);

/* Notes the wheel in that folder from which the package may have come, if there is one. */
bool add_wheel_in_folder(EnvironmentRecord *record, const NamedPackage *package, const char *folder,
                         StrList files);

const char *percent_decoded(const char *text);

/* Adds the indexes, and the source of each package for which one is known. `project` may be NULL.
 */
void add_sources(EnvironmentRecord *record, const char *root, const char *project,
                 const PipPackages *packages, const UserIndexes *indexes);

/* Adds the git working tree that holds the folder, and returns its top folder, or NULL. */
const char *add_checkout(EnvironmentRecord *record, const char *folder);
