/* The settings that WSL knows in its two files. */
#pragma once

#include "shared/base/str.h"

typedef enum {
    CONF_WSLCONFIG, /* .wslconfig on Windows */
    CONF_WSL_CONF,  /* /etc/wsl.conf in a distro */
} ConfDialect;

typedef enum {
    CONF_SIZE,
    CONF_BOOL,
    CONF_INT,
    CONF_ENUM,
    CONF_PATH,
    CONF_TEXT,
    CONF_MAC,
    CONF_PORTS,
    CONF_IPV4,
} ConfType;

typedef struct {
    const char *name; /* section.key */
    ConfType type;
    const char *choices; /* For CONF_ENUM, separated by spaces. */
    const char *alias;   /* Another name for the same setting. */
} ConfKey;

/* Ends with a zeroed one. */
const ConfKey *conf_keys(ConfDialect dialect);

/* Ignores letter case. Returns NULL for a key that WSL does not know. */
const ConfKey *conf_key_find(ConfDialect dialect, const char *name);

/* For a name that this file lacks: the key of WSL's other file that has that name, or else the only
 * one in either file that has its word. */
const ConfKey *conf_key_of_other_file(ConfDialect dialect, const char *name);

/* For an unknown name, returns the key that was probably meant: the same word in another section,
 * or a near spelling. NULL if there is none. */
const ConfKey *conf_key_guess(ConfDialect dialect, const char *name);

/* Returns the part before the word, or "". */
const char *conf_key_section(const char *name);

/* Returns the part after the section. */
const char *conf_key_word(const char *name);

/* Returns the name as the command line takes it, which is without "wsl2.". */
const char *conf_key_short(const char *name);

ConfDialect conf_dialect_of(const char *file_name);
