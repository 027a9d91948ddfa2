/* What each CUDA release works with: GPUs, compilers, library names and cuDNN. */
#pragma once

#include "shared/data/cuda.h"
#include "shared/data/cudnn.h"
#include "shared/data/milestones.h"

#define CUDA_ARCHIVE_PAGE "https://developer.nvidia.com/cuda-toolkit-archive"
#define CUDNN_ARCHIVE_PAGE "https://developer.nvidia.com/rdp/cudnn-archive"

/* Returns NULL for a release that is not in the table. */
const CudaRelease *cuda_release(const char *version);
const CudaRelease *newest_cuda_release(void);

/* Turns "12" into "12.9". Gives the major itself if it is not in the table. */
const char *newest_cuda_of(const char *major);

/* Turns "8.6" into 86. Returns 0 for anything else. */
int sm_of(const char *capability);
const char *capability_of(int sm);

typedef enum {
    CODE_UNKNOWN,
    CODE_NONE,
    CODE_PTX,     /* The driver must compile it at the first start. */
    CODE_MACHINE, /* The same major, and no higher minor. */
} GpuCode;

/* The best code that this release can make for a GPU. Unknown for one newer than the table. */
GpuCode cuda_code_for(const CudaRelease *release, int sm);

/* The best among targets such as "sm_80" and "compute_90". */
GpuCode targets_code_for(StrList targets, int sm);

/* The oldest and the newest release that have that very GPU as a target, or NULL. */
const CudaRelease *first_cuda_for(int sm);
const CudaRelease *last_cuda_for(int sm);

/* Gives "libcufft.so.11" for "cufft" and CUDA 12, or NULL if the name is not known. */
const char *cuda_soname(const char *stem, const char *cuda);

/* Gives "cudart64_110.dll" for any CUDA 11. */
const char *windows_runtime_dll(const char *cuda);

/* Returns NULL for a major that NVIDIA has no wheels of, or that is not in the table. */
const CudaWheels *cuda_wheels_of(const char *cuda);

/* The wheel that holds ptxas and libdevice. */
const char *nvcc_package_for(const char *cuda);

/* The oldest CUDA that compiles against the headers of this glibc, or NULL for any. */
const char *oldest_cuda_for_glibc(const char *glibc);

const CudnnRange *cudnn_range(const char *version);

/* Returns the newest cuDNN for that CUDA and GPU, or NULL. The GPU may be 0. */
const char *newest_cudnn_for(const char *cuda, int sm);

/* The first later cuDNN of the same major that has dropped that GPU, or NULL. */
const char *first_cudnn_without(const char *cudnn, int sm);

/* The oldest cuDNN to build with together with that CUDA, or NULL for any in its range. */
const char *oldest_cudnn_for(const char *cuda);

/* Whether that cuDNN for Windows needs a DLL that does not come with it. Takes NULL. */
bool cudnn_needs_zlibwapi(const char *version);

/* The libraries that libcudnn opens, as in "ops" for libcudnn_ops.so.9. */
StrList cudnn_parts(const char *version);
