/* A profile: profile.ini and the files beside it. It is data, and nothing in it is run. */
#pragma once

#include "shared/facts/inventory.h"

#define PROFILE_FILE "profile.ini"

/* In the wsl.conf beside it, before the name of a key whose value is not on record. */
#define PROFILE_WITHHELD "# Withheld, since it may hold a secret: "

enum { PROFILE_FORMAT = 2 };

typedef struct {
    const char *folder; /* Where it was read from. */
    const char *distro, *memory, *swap;
    const char *gpu, *driver, *wsl, *kernel; /* Only to tell what has changed. */
    const char *wsl_conf;
    Inventory inventory;
} Profile;

typedef struct {
    const char *name, *text;
} ProfileFile;

typedef LIST(ProfileFile) ProfileFiles;

ProfileFiles profile_render(const Profile *profile);

/* The settings that WSL takes, which are all that a restore uses, one a line and without secrets.
 */
const char *wsl_conf_to_share(const char *text);

/* `path` is the INI file. The error names the file and the line. */
Error profile_read(const char *path, Profile *profile);

/* Returns phrases such as "driver 560.94 -> 581.57". */
StrList profile_changes(const Profile *old, const Profile *now);

/* Returns the address that a line of pins fetches from, or NULL. A line is NAME==VERSION,
 * NAME @ URL, or one of --index-url, --extra-index-url, --find-links, --trusted-host (which has a
 * host, and no address) and --channel with its value. */
const char *pin_address(const char *line);

/* Returns the folder at the end of a setting of an activation, or NULL if wslcuda makes no such
 * setting. */
const char *setting_folder(const char *setting);
