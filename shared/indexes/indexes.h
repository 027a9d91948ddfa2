/* Every way in which a user tells pip and uv of an index. All give lines of pins, with
 * their secrets. Of several --index-url lines, the last one counts. */
#pragma once

#include "shared/base/str.h"

typedef struct {
    StrList of_files;
    StrList of_variables; /* With those of a file that only a variable names. */
} ToolIndexes;

/* What holds for all of a user's environments. */
typedef struct {
    ToolIndexes pip, uv;
} UserIndexes;

UserIndexes user_indexes(StrList variables);

/* Those of one pip.conf. */
StrList pip_conf_options(const char *text);

/* Adds "--OPTION ADDRESS". A folder becomes file://, and a relative one lies in `base`; without a
 * base it is passed over. */
void add_option(StrList *lines, const char *option, const char *value, const char *base);
