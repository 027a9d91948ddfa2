/* A distro's image, which is a plain tar file. */
#pragma once

#include "shared/base/str.h"

/* Follows every header to the end mark. Gives the account with uid 1000, or NULL. */
Error image_check(const char *path, const char **first_user);
