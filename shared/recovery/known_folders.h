/* The folders of all toolkits and environments on record, which a search could miss. A distro does
 * not know its registration while it looks, so all share this one list in the home. */
#pragma once

#include "shared/facts/inventory.h"

typedef struct {
    StrList folders; /* As in a profile, with ~. */
    StrList drives;  /* Where a drive was mounted that held one. */
} KnownFolders;

KnownFolders known_folders(const char *home);

/* Adds those of the inventory, and takes out the dropped ones. */
Error known_folders_update(const char *home, const Inventory *inventory, StrList dropped);

StrList inventory_folders(const Inventory *inventory);
