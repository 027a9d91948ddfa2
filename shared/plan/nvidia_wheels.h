/* Which of NVIDIA's wheels holds a library, and where it puts it. */
#pragma once

#include "shared/base/str.h"

/* Each takes a library as "cublas" or as "libcublas.so.12", and the CUDA of whatever loads it. Each
 * returns NULL if there is no such wheel. */

/* For pip, as "nvidia-cublas-cu12" or "nvidia-cufft==12.*". A file name also picks cuDNN's major.
 */
const char *nvidia_wheel_of(const char *library, const char *cuda);

/* Below site-packages, as "nvidia/cublas/lib". */
const char *nvidia_wheel_folder(const char *library, const char *cuda);

/* The same for the wheel's build for Windows. */
const char *nvidia_wheel_dll_folder(const char *library, const char *cuda);
