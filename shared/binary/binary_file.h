/* What a program or library says of itself, whether it is an ELF or a PE file. */
#pragma once

#include "shared/binary/fatbin.h"

typedef enum {
    BINARY_ABSENT,
    BINARY_DAMAGED, /* The loader stops here with an error. */
    BINARY_FOREIGN, /* For another machine or word size, which the loader passes over. */
    BINARY_USABLE,
} BinaryState;

typedef struct {
    BinaryState state;
    bool is_garbled; /* It starts well, but is cut or makes no sense: trust nothing below. */
    bool had_error;  /* The system failed to read a part. */
    bool has_kernels;
    bool needs_executable_stack;
    const char *soname;          /* The name by which it serves others once it is loaded. */
    const char *rpath, *runpath; /* NULL if there is none. */
    StrList needed;
    StrList delayed; /* The DLLs that it loads only at their first use. */
} BinaryFile;
