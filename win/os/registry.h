/* Reading the registry. Every key is a path below one of the root keys. */
#pragma once

#include "shared/facts/common.h"
#include "win/os/win32.h"

Seen registry_has_key(HKEY root, const char *key);

/* Returns NULL if the value is missing or no text. */
const char *registry_text(HKEY root, const char *key, const char *name);

/* The same, with each %NAME% left as it is. */
const char *registry_text_as_stored(HKEY root, const char *key, const char *name);

long long registry_number(HKEY root, const char *key, const char *name, long long fallback);
OsResult registry_subkeys(HKEY root, const char *key, StrList *names);
