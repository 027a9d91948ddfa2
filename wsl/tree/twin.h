/* A folder is never changed where it stands. The change is made in a twin of hard links beside it,
 * and the two are swapped, so that the folder is at all times wholly old or wholly new. */
#pragma once

#include "base/str.h"

typedef struct {
    const char *folder; /* With every link resolved. It need not exist. */
    const char *work;   /* For the twin, and whatever else is needed meanwhile. */
    const char *tree;
    size_t doubts; /* The mark from before the first look. */
} Twin;

/* Only works out the names. */
Twin twin_of(const char *folder);

/* Makes the work folder afresh. */
Error twin_open(const Twin *twin);

/* Makes the tree, without a record. It is empty if there is no folder yet. */
Error twin_fill(const Twin *twin);

/* Refuses if a look at a file has failed since twin_of, because the tree may then lack it. */
Error twin_swap(const Twin *twin);

/* Removes the folder itself in one step, and needs no free space for that. Refuses as above. */
Error twin_remove_folder(const Twin *twin);

bool twin_has_leftovers(const Twin *twin);

/* Removes the working folders, after it has put back a folder that a swap was interrupted with. */
Error twin_tidy(const Twin *twin);
