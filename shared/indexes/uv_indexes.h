/* uv reads none of pip's settings, and would ask PyPI for a private name or past a mirror. */
#pragma once

#include "shared/base/str.h"

/* NAME=value, by which uv takes pip's indexes. None if uv has been told of any itself. The
 * addresses may hold secrets. With `has_own_index` there are none that would come before that. */
StrList uv_variables_from_pip(StrList variables, bool has_own_index);

/* Whether a file of requirements, or one that it includes, names an index in PyPI's place. */
bool requirements_name_index(const char *file);

/* Those variables for a command. None unless it is `uv pip`. */
StrList uv_variables_for(StrList command);
