/* What a package's build wrote into its files, as its descriptor's statements name it. */
#pragma once

#include "shared/facts/described_package.h"

/* Finds KEY = VALUE or "KEY": VALUE, each key behind the one before. Gives a string without its
 * quotes, a table up to its first closing brace, or any other word; NULL if a key is missing. */
const char *stated_value(const char *text, Texts keys);

/* Returns the value of the first statement that tells this and is there, or NULL. */
const char *package_statement(const KnownPackage *known, const char *site, const char *tells);

/* Fills in what the package was built for. */
void statements_read(DescribedPackage *package);
