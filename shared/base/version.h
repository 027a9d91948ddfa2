/* Dotted version numbers, compared as tuples: 535.104.05 is newer than 535.86.09. */
#pragma once

#include <stdbool.h>

/* Whether the text starts with a number. What follows the dotted numbers is ignored everywhere. */
bool version_is_valid(const char *version);

/* Returns one number, counted from 0. A missing one is 0. */
long long version_part(const char *version, int index);

/* Returns less than, equal to or more than 0, as strcmp does. */
int version_compare(const char *a, const char *b);

const char *version_major_minor(const char *version);

/* Decodes CUDA's 1000 * major + 10 * minor. */
const char *version_from_cuda_number(long long number);
