#pragma once

#include "shared/base/error.h"

/* Makes a part of links to each file of another toolkit. */
Error tree_link_part(const char *toolkit, const char *part);
