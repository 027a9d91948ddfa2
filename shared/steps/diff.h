#pragma once

#include "base/bytes.h"
#include "base/str.h"

/* Returns the lines that differ, each starting with "- " or "+ ". Takes any encoding. */
StrList diff_lines(Bytes before, Bytes after);
