/* Dotted version numbers, compared as tuples: 535.104.05 is newer than 535.86.09. */
#pragma once

#include <stdbool.h>

/* Whether the text starts with a number. What follows the dotted numbers is ignored everywhere. */
bool version_is_valid(const char *version);

/* Returns one number, counted from 0. A missing one is 0. */
long long version_part(const char *version, int index);

/* Returns less than, equal to or more than 0, as strcmp does. */
int version_compare(const char *a, const char *b);

/* Whether their first `length` numbers are the same. */
bool version_agrees(const char *a, const char *b, int length);

/* Whether it has the numbers that `release` spells out: 2.10.1 is of 2.10, and 2.1.0 is not. */
bool version_is_of(const char *version, const char *release);

/* Both ends count, with everything that is of them. A NULL end is open. */
bool version_is_between(const char *version, const char *first, const char *last);

/* Counts the dotted numbers. */
int version_length(const char *version);

const char *version_major_minor(const char *version);

/* Decodes CUDA's 1000 * major + 10 * minor. */
const char *version_from_cuda_number(long long number);
