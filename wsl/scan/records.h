/* The readers of pip's and conda's records, for distributions.c. */
#pragma once

#include "shared/base/bytes.h"
#include "wsl/loader/elf.h"
#include "wsl/scan/distributions.h"

/* Whether the name ends in .so, or in .so and a version. */
bool is_library_name(const char *path);

/* Whether it has kernels or links to CUDA itself. */
bool elf_has_gpu_code(const ElfFile *elf);

/* Adds the package that this entry of a site is the record of, if it is one. */
void pip_record_read(FileCache *cache, const char *site, const char *entry, Distributions *all);

/* Adds conda's packages with GPU code, or their files to the same packages as pip knows them. */
void conda_records_read(FileCache *cache, const char *root, Distributions *all);
