/* The readers of pip's and conda's records, for distributions.c. */
#pragma once

#include "shared/base/bytes.h"
#include "shared/loader/own_side.h"
#include "shared/scan/own_side.h"

/* Whether it has kernels or links to CUDA itself. */
bool binary_has_gpu_code(const BinaryFile *head);

/* Adds the package that this entry of a site is the record of, if it is one. */
void pip_record_read(FileCache *cache, const char *site, const char *entry, Distributions *all);

/* Adds conda's packages with GPU code, or their files to the same packages as pip knows them. */
void conda_records_read(FileCache *cache, const char *root, Distributions *all);
