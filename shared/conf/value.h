/* The values of settings: how WSL reads them, and how to write what a person means. */
#pragma once

#include "shared/conf/keys.h"

typedef struct {
    unsigned long long size; /* CONF_SIZE, with WSL's wrap-around. */
    long long number;        /* CONF_INT; for CONF_BOOL, 0 or 1. */
    const char *text;        /* Always set. For CONF_ENUM, the choice in its usual spelling. */
} ConfValue;

/* Reads a value, already unquoted and unescaped, by WSL's rules. False if WSL rejects it. */
bool conf_value_read(const ConfKey *key, const char *text, ConfValue *value);

bool conf_value_eq(const ConfKey *key, const ConfValue *a, const ConfValue *b);

/* Returns the value as people read it. */
const char *conf_value_text(const ConfKey *key, const ConfValue *value);

/* Says what WSL accepts for the key. */
const char *conf_value_rule(const ConfKey *key);

/* Turns a value as a person types it into one that WSL reads with the same meaning.
 * `host_memory` serves percentages and may be 0. */
Error conf_value_from_typed(ConfDialect dialect, const ConfKey *key, const char *typed,
                            long long host_memory, ConfValue *value);

/* Returns the value's text with the quotes and escapes that it needs in the file. */
const char *conf_value_literal(const ConfValue *value);
