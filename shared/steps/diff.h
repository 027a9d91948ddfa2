#pragma once

#include "shared/base/bytes.h"
#include "shared/base/str.h"

/* Returns the lines that differ, each starting with "- " or "+ ". Takes any encoding. */
StrList diff_lines(Bytes before, Bytes after);

/* Takes the change from `before` to `after` out of `now`, which was edited since. `missed` gets the
 * lines of the change that are no longer there. */
Bytes diff_revert(Bytes before, Bytes after, Bytes now, StrList *missed);
