/* The dynamic section and the GPU code of a program or library, read without loading it. */
#pragma once

#include "shared/binary/fatbin.h"

typedef enum {
    ELF_ABSENT,
    ELF_DAMAGED, /* The loader stops here with an error. */
    ELF_FOREIGN, /* For another machine or word size, which the loader passes over. */
    ELF_USABLE,
} ElfState;

typedef struct {
    ElfState state;
    bool is_garbled; /* It starts well, but is cut or makes no sense: trust nothing below. */
    bool had_error;  /* The system failed to read a part. */
    bool has_kernels;
    const char *soname;
    const char *rpath, *runpath; /* NULL if there is none. */
    StrList needed;
} ElfFile;

/* Reads only the header. */
ElfState elf_state(const char *path);

ElfFile elf_read(const char *path);

/* Fails if the file or its GPU code cannot be read. */
bool elf_kernels(const char *path, FatbinReach reach, KernelGroups *groups);
