/* What a profile has and the distro lacks. A restore plans by this and ends with it, and the
 * warning of a lost distro says it. */
#pragma once

#include "shared/recovery/profile.h"

typedef struct {
    const char *name; /* pip's is normalised. */
    const char *pin;  /* Its line; NAME==VERSION for one that has none. */
    bool is_conda;
    const InventoryEditable *editable;
    const InventoryWheel *wheel; /* If no index has its build. */
} ProfilePackage;

typedef LIST(ProfilePackage) ProfilePackages;

ProfilePackages profile_packages(const InventoryEnvironment *environment);

/* pip, setuptools or wheel: each environment's maker chooses their versions, so those are not
 * compared. */
bool package_is_installer(const ProfilePackage *package);

typedef struct {
    ProfilePackages missing;
    StrList changed;    /* As in "numpy==2.1.0 in place of numpy==1.26.4". */
    InventoryGaps gaps; /* Those that are still open. */
} EnvironmentShortfall;

/* `now` is NULL for an environment that is not there. */
EnvironmentShortfall environment_shortfall(const InventoryEnvironment *wanted,
                                           const InventoryEnvironment *now);

/* Returns what the toolkit lacks, as in "cuDNN 9.3.0 of CUDA 12.6", or NULL. `now` may be NULL. */
const char *toolkit_shortfall(const InventoryToolkit *wanted, const InventoryToolkit *now);

/* The gaps of no environment that are still open. */
InventoryGaps gaps_left(const Inventory *wanted, const Inventory *now);

/* All of it, as a short phrase for each toolkit and environment. */
StrList profile_shortfall(const Profile *profile, const Inventory *now);
