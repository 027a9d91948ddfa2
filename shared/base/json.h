/* Jansson on the arena: no value needs json_decref. */
#pragma once

#include "shared/base/bytes.h"
#include "shared/base/str.h"

#include <jansson.h>

/* Call once, before any JSON value is made. */
void json_use_arena(void);

/* Takes any bytes: what is not UTF-8 is replaced. NULL gives an empty string. */
json_t *json_text(const char *text);
json_t *json_text_or_null(const char *text);
json_t *json_texts(StrList texts);

void json_put(json_t *object, const char *name, json_t *value);

/* Returns indented JSON with a final newline. It is pure ASCII, because Windows PowerShell reads a
 * program's output in the legacy code page, where UTF-8 can swallow a quote or backslash. */
const char *json_render(const json_t *value);

/* Jansson's integers end below 2^63. An object that may hold a larger one is put together as text,
 * from values that are JSON text already. */
const char *json_dumped(const json_t *value);
const char *json_member(const char *name, const char *dumped);
const char *json_object_of(StrList members);

/* A value takes up to a hundred times its size in the file, so the file's size alone is no limit.
 */
enum { JSON_DEEPEST = 64, JSON_MOST_VALUES = 2000000 };

/* Reads one object, in any encoding that Windows programs save. */
Error json_parse_object(Bytes bytes, json_t **object);
