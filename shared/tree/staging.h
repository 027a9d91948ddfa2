/* A folder is never changed where it stands. The change is made in a staging copy of hard links
 * beside it, and the two are swapped, so that the folder is at all times wholly old or wholly new.
 */
#pragma once

#include "shared/base/str.h"

typedef struct {
    const char *folder; /* With every link resolved. It need not exist. */
    const char *work;   /* For the staging copy, and whatever else is needed meanwhile. */
    const char *tree;
    size_t read_errors_before; /* The mark from before the first look. */
} Staging;

/* Only works out the names. */
Staging staging_of(const char *folder);

/* Makes the work folder afresh. Refuses while a program holds a file of the folder. */
Error staging_open(const Staging *staging);

/* Makes the tree, without a record. It is empty if there is no folder yet. */
Error staging_fill(const Staging *staging);

/* Refuses if a look at a file has failed since staging_of, because the tree may then lack it. */
Error staging_swap(const Staging *staging);

/* Removes the folder itself in one step, and needs no free space for that. Refuses as above. */
Error staging_remove_folder(const Staging *staging);

bool staging_has_leftovers(const Staging *staging);

/* Removes the working folders, after it has put back a folder that a swap was interrupted with. */
Error staging_tidy(const Staging *staging);
