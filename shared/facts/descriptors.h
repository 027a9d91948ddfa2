/* The descriptors of GPU packages, which are the rows of gpu_packages, by their names.
 *
 * Only the generated table knows how many there are: walk it with FOR_ROWS. */
#pragma once

#include "shared/data/packages.h"

/* In the order of the table. */
StrList descriptor_names(void);

/* Returns NULL if there is none. */
const GpuPackage *descriptor_named(const char *name);

/* Its place in a list that has an item for each descriptor. */
static inline size_t descriptor_index(const GpuPackage *descriptor)
{
    return (size_t)(descriptor - gpu_packages);
}

/* Whether pip's package is that framework, one of its companions or one of its plugins. */
bool package_belongs_to(const char *name, const GpuPackage *descriptor);

/* Returns the descriptor that pip's package belongs to, or NULL. */
const GpuPackage *descriptor_of_package(const char *name);

/* Gives "12-plugin" for a plugin of CUDA 12, and NULL for any other package. */
const char *plugin_ending(const char *name, const GpuPackage *descriptor);
