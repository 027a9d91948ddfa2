/* Which saved files stand for an environment's packages. A profile does not name them, so that a
 * status need not read them; each environment has a list among the saved files. */
#pragma once

#include "shared/recovery/shortfall.h"

typedef struct {
    const char *pin;     /* By saved_pin. For a tool, "uv", "conda" or "python". */
    const char *file;    /* Below the saved files. */
    const char *channel; /* Of a conda package, with its subfolder. */
} SavedPackage;

typedef LIST(SavedPackage) SavedPackages;

typedef struct {
    SavedPackages packages, tools;
} SavedList;

/* `files` is the folder of saved files. */
const char *saved_list_path(const char *files, const char *distro,
                            const InventoryEnvironment *environment);

/* One that is not there is empty. */
Error saved_list_read(const char *path, SavedList *list);
Error saved_list_write(const char *path, const SavedList *list);

/* The line of the profile, with "-e " before an editable package. */
const char *saved_pin(const ProfilePackage *package);

/* Returns NULL if there is none for that pin. */
const SavedPackage *saved_package(SavedPackages saved, const char *pin);

/* Replaces the one for that pin. Those of other versions stay, for earlier profiles. */
void saved_package_put(SavedPackages *saved, SavedPackage package);

/* A git bundle with that commit and all before it. */
const char *saved_checkout_name(const InventoryCheckout *checkout);

/* Eight hexadecimal digits that tell things of one name apart. */
const char *saved_key(const char *text);
