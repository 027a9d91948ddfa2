/* The indexes in a table of uv's settings, or of pixi's. Relative folders lie in `base`. */
#pragma once

#include "shared/base/json.h"

/* Gives NULL for a file that its own tool would refuse too. */
const json_t *settings_table(const char *text);
const char *table_text(const json_t *table, const char *key);

/* Adds those under keys such as index-url. */
void add_index_keys(StrList *lines, const json_t *table, const char *base);

/* Whether it is one page of links. */
bool index_is_flat(const json_t *index);

StrList uv_table_options(const json_t *uv, const char *base);

/* Those of one uv.toml. */
StrList uv_toml_options(const char *text, const char *base);
