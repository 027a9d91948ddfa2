/* What the files of a toolkit, cuDNN and NCCL say of themselves, on either system. */
#pragma once

#include "shared/base/str.h"

/* Returns "12.6", or "" if no file of the toolkit tells. */
const char *toolkit_version(const char *root);

/* Where the layouts keep headers, below the root. */
StrList toolkit_header_folders(void);

/* Finds a header in any of those folders. Returns NULL if there is none. */
const char *toolkit_header(const char *root, const char *name);

/* Joins the numbers that a header defines under these names. Returns NULL without the first. */
const char *header_version(const char *path, StrList names);

/* Each gives the header that tells the version, or NULL. The version is NULL if it has none. */
const char *cudnn_header(const char *root, const char **version);
const char *nccl_header(const char *root, const char **version);

/* Zero where crt/host_config.h does not tell. */
typedef struct {
    long long newest_gcc, newest_clang;
    long long oldest_msvc, newest_msvc;
} CompilerLimits;

CompilerLimits compiler_limits_parse(const char *header);
CompilerLimits toolkit_compiler_limits(const char *root);
