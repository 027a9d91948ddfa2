/* Each file of shell settings states them in a comment, from which it is written anew. */
#pragma once

#include "shared/base/str.h"

/* The user's, below the home. */
#define OWNED_FILE ".config/wslcuda/shell.sh"

/* Reads the settings that the text of such a file states. */
Error stated_parse(const char *text, StrList *settings);

/* The comment, with its line end. */
const char *stated_comment(StrList settings);

/* None if the file is missing or damaged. */
StrList stated_for_user(const char *home);
