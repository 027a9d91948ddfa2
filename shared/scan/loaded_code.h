/* Turns what a process has loaded into facts. */
#pragma once

#include "shared/loader/process.h"

/* Whether it has loaded, or tried to load, anything for the GPU beyond its base. */
bool process_uses_gpu(const Process *process);

/* The major that its libraries or its PTX are of, or NULL. */
const char *process_cuda_major(const Process *process);

/* The first library, symbol or version that it lacks, or "execstack"; NULL if there is none. */
const char *process_lack(const Process *process);

/* Adds its libraries, missing symbols and unreadable files. */
void code_add_loading(LoadedCode *code, const Process *process);

/* Adds the kernels of one file, if it has any. */
void code_add_kernels(LoadedCode *code, const Process *process, const LoadedFile *file,
                      bool is_essential);

/* Those of every file that it has loaded, but for NVIDIA's libraries. */
void code_add_own_kernels(LoadedCode *code, const Process *process, bool is_essential);

/* cuDNN opens its parts by name. This opens the one that tells of them all, if cuDNN is loaded, and
 * adds its kernels. Call it before code_add_loading. */
void code_open_cudnn(LoadedCode *code, Process *process);
