/* Which NVIDIA driver runs which CUDA. */
#pragma once

#include "shared/data/milestones.h"
#include "shared/data/products.h"

#define DRIVER_DOWNLOAD_PAGE "https://www.nvidia.com/drivers"

/* Returns the highest CUDA of the driver's branch, or "" for a driver outside the table.
 * The driver's own answer is better, where there is one. */
const char *driver_highest_cuda(const char *driver);

/* Whether only users' reports tell that figure. */
bool driver_highest_cuda_is_unconfirmed(const char *driver);

/* Returns the oldest driver that runs this toolkit's programs at all, or "" if it is not known. */
const char *driver_minimum_for(const char *cuda, bool windows);

/* Returns the first branch with all of this toolkit's features, or "" if it is not known. */
const char *driver_branch_for(const char *cuda);

/* Returns NULL for a GPU that current drivers run, or whose capability is 0. */
const LastBranch *driver_last_branch(int sm);

typedef enum {
    FIT_FULL,
    FIT_NEWER_MINOR, /* Works, but PTX from this toolkit cannot be compiled at run time. */
    FIT_TOO_NEW,
} ToolkitFit;

ToolkitFit toolkit_fit(const char *toolkit, const char *driver_cuda);
