/* wslcuda's own settings: settings.ini in the home, under [wslcuda]. */
#pragma once

#include "shared/base/json.h"
#include "shared/facts/python.h"

#define SETTINGS_PREFIX "wslcuda."
#define CACHE_SETTING SETTINGS_PREFIX "cache"
#define CONDA_CHANNEL_SETTING SETTINGS_PREFIX "condaChannel"
#define MIRROR_SETTING SETTINGS_PREFIX "mirror"

enum { LONGEST_TIMEOUT = 3600 };

typedef struct {
    int probe_timeout, start_timeout, verify_timeout, stall_timeout,
        configure_timeout; /* Seconds. */
    const char *mirror, *cache, *torch_index, *conda_channel,
        *driver_service; /* NULL for the default. */
    StrList problems;    /* Lines that were passed over, each with its cause. */
} Settings;

const char *settings_path(const char *home);
Settings settings_parse(Bytes content);

/* With no home or no file, gives the defaults. */
Settings settings_load(const char *home);

/* The same, and prints each problem. */
Settings settings_load_and_tell(const char *home);

PackageSources settings_sources(const Settings *settings);

/* The full names, with the prefix. */
StrList settings_names(void);
json_t *settings_value(const Settings *settings, const char *name);

/* Checks a typed value and gives the text to store. */
Error settings_literal(const char *name, const char *typed, const char **literal);

/* Returns the text stored for a setting, or NULL. */
const char *settings_get(Bytes content, const char *name);

/* Changes one line and keeps the others. A NULL literal removes the setting. */
Error settings_put(Bytes content, const char *name, const char *literal, Bytes *edited);
