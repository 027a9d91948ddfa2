/* The folders of all toolkits and environments on record, which a search could miss. A distro does
 * not know its registration while it looks, so it reads the list of every registration. */
#pragma once

#include "shared/facts/inventory.h"

typedef struct {
    StrList folders; /* As in a profile, with ~. */
    StrList drives;  /* Where a drive was mounted that held one. */
} KnownFolders;

KnownFolders known_folders(const char *home);

/* Makes the list in that registration's folder that of the inventory. */
Error known_folders_write(const char *parent, const Inventory *inventory);

StrList inventory_folders(const Inventory *inventory);
