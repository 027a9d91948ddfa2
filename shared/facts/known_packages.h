/* The descriptors of GPU packages beside the frameworks, which are the rows of known_packages. */
#pragma once

#include "shared/data/known_packages.h"
#include "shared/data/windows_packages.h"

/* Whether the text has that form, in which * stands for any text, slashes included. */
bool pattern_matches(const char *pattern, const char *text);
bool patterns_match(Texts patterns, const char *text);

/* By its name or an alias. Returns NULL if there is none. */
const KnownPackage *known_package_named(const char *name);

/* By pip's normalised name for it, for its CPU build or for one of its parts; or NULL. */
const KnownPackage *known_package_of(const char *distribution);

/* By a descriptor's name. Never NULL: without a row, it is zeroed. */
const WindowsPackage *windows_package(const char *name);

/* Gives the descriptor with the names that its files have in that site, which may be Windows'.
 * Takes NULL. */
const KnownPackage *known_package_in(const KnownPackage *known, const char *site);

/* Returns the first row of its traits that covers the release and sets that column, or NULL. */
#define KNOWN_TRAIT(known, version, column)                                                        \
    known_trait_at(known, version, offsetof(KnownTraits, column), sizeof((KnownTraits){0}.column))
const KnownTraits *known_trait_at(const KnownPackage *known, const char *version, size_t offset,
                                  size_t size);

/* One of the words of the column finds_cuda, or NULL. */
const char *known_finds_cuda(const KnownPackage *known, const char *version);

/* The path of the per_cuda_binary that it would load, which is none of `files` if it finds none.
 * `wanted` is the value of its per_cuda_variable, and may be NULL. */
const char *known_binary_for_cuda(const KnownPackage *known, const char *version, StrList files,
                                  const char *torch_cuda, const char *wanted);
