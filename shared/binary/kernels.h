/* Whether a binary's GPU code runs on a GPU and a driver. */
#pragma once

#include "shared/facts/binaries.h"

/* From the worst to the best. */
typedef enum {
    KERNELS_ABSENT,      /* Error 209. */
    KERNELS_PTX_TOO_NEW, /* Only PTX would serve, of a version that the driver lacks: error 222. */
    KERNELS_UNKNOWN,
    KERNELS_PARTLY, /* Some of its source files serve the GPU, which may be all that it needs. */
    KERNELS_BY_PTX, /* The driver compiles it at the first start. */
    KERNELS_READY,
} KernelFit;

/* The driver's highest CUDA may be empty. */
KernelFit kernels_fit(KernelGroups groups, int sm, const char *driver_cuda);

/* Every target of these groups once: machine code first, and oldest first. */
StrList kernels_targets(KernelGroups groups);

/* The same without targets that only a few of its source files have. */
StrList kernels_main_targets(KernelGroups groups);

/* The CUDA release that its newest PTX is of, or NULL. */
const char *kernels_ptx_cuda(KernelGroups groups);
