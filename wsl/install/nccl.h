/* NCCL has two sources. NVIDIA's archives lack CUDA 11, and some manifests give one file to two
 * CUDA majors. NVIDIA's wheels on PyPI exist for each major, and hold the same header and library.
 */
#pragma once

#include "shared/download/source.h"

/* As source_resolve. It takes the wheel where no manifest is beyond doubt; that stays packed. */
Error nccl_resolve(Source *source, const Order *order, const char **label, Archives *archives);

/* Makes a part that is laid out as NVIDIA's archive is. */
Error nccl_unpack_wheel(const char *wheel, const char *part);
