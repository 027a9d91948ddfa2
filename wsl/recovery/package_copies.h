/* What `save --with-files` keeps of environments and checkouts, so that they return with no
 * network. */
#pragma once

#include "shared/recovery/saved_list.h"
#include "wsl/recovery/saved_files.h"

typedef struct {
    const char *files;  /* The folder of saved files. */
    SavedCopies copies; /* Those that are not there yet, each once. */
    StrList unsaved;    /* A sentence for each thing that cannot be kept. */
} CopyPlan;

/* Whether the saved file of that name is neither there nor planned. */
bool needs_copy(const CopyPlan *plan, const char *name);

/* Adds the copies of its packages, and of the tools and the Python that it is made with. Returns
 * its list, as it will be. */
SavedList plan_environment_copies(CopyPlan *plan, const Inventory *inventory,
                                  const InventoryEnvironment *environment);

void plan_checkout_copy(CopyPlan *plan, const InventoryCheckout *checkout);
