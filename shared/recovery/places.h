/* Where a restore puts what cannot lie where it lay. It follows from the profile alone, so that a
 * later run and a status look in the same place. Folders start with ~, as in a profile. */
#pragma once

#include "shared/facts/inventory.h"

/* A folder in ~/venvs that no other environment of the profile has or gets. */
const char *environment_spare_folder(const Inventory *profile,
                                     const InventoryEnvironment *environment);

/* Its own folder if that is in the home, else one there, where it needs no root. */
const char *toolkit_new_folder(const Inventory *profile, const InventoryToolkit *toolkit);

/* Each returns what stands for it in the distro as it is now, or NULL. */
const InventoryEnvironment *environment_counterpart(const Inventory *profile,
                                                    const InventoryEnvironment *environment,
                                                    const Inventory *now);
const InventoryToolkit *toolkit_counterpart(const Inventory *profile,
                                            const InventoryToolkit *toolkit, const Inventory *now);

/* Returns what follows `folder` in a path that is that folder or lies in it, else NULL. */
const char *path_below(const char *path, const char *folder);
