/* The dynamic section and the GPU code of a program or library, read without loading it. */
#pragma once

#include "shared/binary/binary_file.h"

/* Reads only the header. */
BinaryState elf_state(const char *path);

BinaryFile elf_read(const char *path);

/* Fails if the file or its GPU code cannot be read. */
bool elf_kernels(const char *path, FatbinReach reach, KernelGroups *groups);
