/* NVIDIA's redistributable archives. */
#pragma once

#include "shared/base/str.h"

#define NVIDIA_DOWNLOADS "https://developer.download.nvidia.com/compute"
#define NVIDIA_DOWNLOADS_CN "https://developer.download.nvidia.cn/compute"

/* The known manifests of "cuda", "cudnn" or "nccl", newest first. NCCL's also name a CUDA. */
StrList archive_labels(const char *product);

/* The compiler comes first. A release has only some of them. None is a driver. */
StrList toolkit_components(bool is_minimal);
