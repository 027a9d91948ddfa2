/* Has the real shell parse a file's text, without running it. */
#pragma once

#include "shared/facts/common.h"

/* The file's name tells the shell. Unknown if that is not installed, or gives no verdict. */
Seen syntax_is_valid(const char *path, Bytes content);

/* Says so if the old text is valid and the new is not. */
Error syntax_check_edit(const char *path, Bytes before, Bytes after);
