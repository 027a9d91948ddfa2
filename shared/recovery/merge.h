/* A look that sees less never erases: a thing leaves the profile only when it is seen to be gone.
 */
#pragma once

#include "shared/recovery/profile.h"

/* Returns the look, with all of the earlier profile that it has not seen. `earlier` may be zeroed.
 * `saved` is the folder of saved files. */
Profile profile_merge(const Profile *earlier, const Profile *look, const char *saved);

/* The look as it would be written for the earlier profile's user, if that one still has an account.
 */
Inventory inventory_for_owner(const Inventory *earlier, const Inventory *look);
