/* What it takes to build a distro's GPU set-up again, and what a status knows of its records. */
#pragma once

#include "shared/facts/python.h"

typedef struct {
    const char *folder, *cuda, *cudnn, *nccl;
    bool is_active, is_minimal;
} InventoryToolkit;

/* A wheel that no index has. */
typedef struct {
    const char *name; /* KEY/FILE, where the key tells builds of one name apart. */
    /* Not in a profile: */
    const char *file;   /* Where the wheel was. */
    const char *record; /* Its installed .dist-info; empty for a wheel in pip's cache. */
} InventoryWheel;

typedef struct {
    const char *folder;
    EnvironmentKind kind;
    const char *python;
    StrList pip, conda; /* The lines of its two files of pins. */
    LIST(InventoryWheel) wheels;
    StrList settings; /* NAME=value, as wslcuda has put them into its activation. */
} InventoryEnvironment;

/* A folder in the user's home starts with ~, so that it suits any user. */
typedef struct {
    const char *user;
    StrList apt;
    LIST(InventoryToolkit) toolkits;
    LIST(InventoryEnvironment) environments;
    StrList built_wheels; /* KEY/FILE of what `build` has made, installed or not. */
} Inventory;

typedef struct {
    bool searched;
    const char *path, *recorded; /* Of the newest profile; empty without one. */
    const char *error;           /* Why it could not be written. */
    StrList unsaved;             /* What could not be downloaded again. */
    const char *last_worked;
    StrList changes; /* Since then. */
} RecoveryFacts;

/* The profile of a distro that is no longer registered. */
typedef struct {
    const char *distro, *path, *recorded;
    StrList missing;
} LostProfile;

typedef LIST(LostProfile) LostProfiles;

extern const Schema inventory_schema, recovery_schema, lost_profile_schema;

bool inventory_is_empty(const Inventory *inventory);
const InventoryToolkit *inventory_toolkit(const Inventory *inventory, const char *cuda);
const InventoryEnvironment *inventory_environment(const Inventory *inventory, const char *folder);

/* "CUDA 12.6, cuDNN 9.3.0" */
const char *inventory_toolkit_text(const InventoryToolkit *toolkit);

/* "~/ml (venv, Python 3.11)" */
const char *inventory_environment_text(const InventoryEnvironment *environment);
