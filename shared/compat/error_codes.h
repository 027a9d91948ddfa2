/* The driver's error codes, in words. */
#pragma once

enum { CUDA_OUT_OF_MEMORY = 2, CUDA_STUB_LIBRARY = 34, CUDA_DRIVER_MISMATCH = 803 };

const char *cuda_error_text(long long code);
const char *nvml_error_text(long long code);
