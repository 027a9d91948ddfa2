/* Tells the files that venv, uv, conda and pip have put into an environment's folder from those
 * that the user has saved there. */
#pragma once

#include "shared/python/installed.h"

typedef struct {
    StrList of_tools, of_user; /* Relative paths. */
} FilesByMaker;

FilesByMaker files_by_maker(const char *root);
