/* A distro's part in recovery: it takes an inventory, and saves files. */
#pragma once

#include "shared/facts/distro.h"

/* Looks at the toolkits and at every Python environment. `home` may be NULL. Runs no program. */
Inventory probe_inventory(const DistroFacts *distro, const char *home);

/* Writes the home folder as ~. */
const char *folder_for_any_user(const char *path);

/* Finds where that toolkit gets cuDNN or NCCL from: itself, else /usr. May return NULL. */
const AddOn *add_on_for(const AddOns *all, const char *root, bool is_active);

/* KEY/FILE of each wheel that `build` has made in this distro. */
StrList built_wheels(void);
Error built_wheel_note(const char *name);

/* Copies it to the saved files of that home, and notes it. */
Error built_wheel_keep(const char *wheel, const char *home, const char **kept);
