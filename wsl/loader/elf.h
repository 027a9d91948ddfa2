/* The dynamic section of a program or library, read without loading it. */
#pragma once

#include "shared/base/str.h"

typedef enum {
    ELF_ABSENT,
    ELF_DAMAGED, /* The loader stops here with an error. */
    ELF_FOREIGN, /* For another machine or word size, which the loader passes over. */
    ELF_USABLE,
} ElfState;

typedef struct {
    ElfState state;
    const char *soname;
    const char *rpath, *runpath; /* NULL if there is none. */
    StrList needed;
} ElfFile;

/* Reads only the header. */
ElfState elf_state(const char *path);

ElfFile elf_read(const char *path);
