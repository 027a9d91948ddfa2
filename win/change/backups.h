/* What becomes of the file that a backup would replace. The home has a record of each backup. */
#pragma once

#include "shared/facts/host.h"

/* Says why the existing file must not be replaced by a backup of this distro, or returns NULL. */
const char *backup_reason_to_keep(const char *file, const Registration *distro);

/* Returns a free name beside the file, with the file's date in it. */
const char *backup_name_to_keep(const char *file);

/* Gives the checked draft the file's name. `kept` gets the old file's new name, if it was kept. */
Error backup_put_in_place(const char *draft, const char *file, const Registration *distro,
                          const char **kept);
