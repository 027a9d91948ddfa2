/* What binaries say of their GPU code, and what the loader would make of them. */
#pragma once

#include "shared/facts/libraries.h"

/* The source files of one binary that were compiled for the same GPUs. */
typedef struct {
    StrList targets; /* "sm_90a" is machine code, and "compute_90" is PTX alone. */
    const char *ptx_version;
    long long count;
} KernelGroup;

typedef LIST(KernelGroup) KernelGroups;

typedef struct {
    const char *path;
    KernelGroups groups;
    bool is_essential; /* Else it is enough that one of the package's files serves the GPU. */
} KernelFile;

/* Symbols, or one version of symbols, that a file needs and the loader would not find. */
typedef struct {
    const char *needed_by;
    const char *library; /* The name of the one that should have it. */
    const char *symbol;  /* The first. Empty where the version as a whole is missing. */
    const char *version; /* "GLIBCXX_3.4.32" */
    long long count;
} MissingSymbol;

/* A file that would not load, and that the package works without. */
typedef struct {
    const char *path;
    const char *lacks;
} IdleFile;

/* The outcome of loading a package's or a program's binaries. */
typedef struct {
    Seen for_cuda;    /* No for a CPU build, and for one that has CUDA only in idle files. */
    const char *cuda; /* The major alone where no more is told. May be empty. */
    bool needs_torch; /* It is loaded into a process that has imported PyTorch. */
    bool is_assumed;  /* How it finds its libraries rests on unconfirmed data. */
    /* On Windows: */
    bool may_add_folders;    /* No descriptor tells where its Python code looks for DLLs. */
    StrList missing_folders; /* It adds these to the search, and stops since they are not there. */
    /* CUDA's libraries, and any other that is missing or lacks a symbol. */
    Libraries libraries;
    LIST(MissingSymbol) missing_symbols;
    const char *refused_for_stack; /* A library that needs an executable stack, and gets none. */
    LIST(KernelFile) kernels;
    LIST(IdleFile) idle_files;
    StrList unreadable; /* Cut or garbled files, of which nothing is known. */
} LoadedCode;

/* In GLIBC_TUNABLES, it gives every program an executable stack. */
#define TUNABLE_FOR_STACK "glibc.rtld.execstack=2"

/* A package that has GPU code or a descriptor. Its parts and plugins count as one with it. */
typedef struct {
    const char *name;       /* Of its distribution, normalised; or conda's. */
    const char *descriptor; /* The name of its row in gpu_packages or known_packages, or empty. */
    const char *version;
    const char *site; /* Where its record lies. For conda's programs, the environment's root. */
    bool from_conda;
    LoadedCode code;
    StrList files; /* Its native files, below the site. Not stored. */
} ScannedPackage;

typedef LIST(ScannedPackage) ScannedPackages;

/* Returns the one with that descriptor or that name, or NULL. */
const ScannedPackage *scanned_package_find(ScannedPackages packages, const char *name);

extern const Schema loaded_code_schema, scanned_package_schema;
