/* Asks pip or uv what some words, such as -r FILE, would install. */
#pragma once

#include "shared/projects/project.h"

typedef struct {
    PackageTarget target; /* Its Python need not be that of an environment. */
    StrList words;
    const char *python; /* The version to resolve for. */
    const char *path;   /* Where Python finds pip, if not by itself. */
    bool counts_installed;
    bool compiles; /* What cannot be built without torch gets a placeholder, for from_source.h. */
    bool passes_over_old_copies; /* uv has needed that for an index of PyTorch's in the file. */
} PipResolver;

const char *pip_resolver_name(const PipResolver *resolver);

/* An old pip downloads every wheel to answer, so a new one is borrowed if it can be had. */
void pip_resolver_borrow_pip(PipResolver *resolver, const char *version);

/* A Suitor's `resolve`. */
Error pip_resolve(void *context, const Demand *demand, Resolution *resolution);

/* The words that install what was resolved with that demand, for this target's tool. */
StrList pip_resolver_words(const PipResolver *resolver, const PackageTarget *target,
                           const Demand *demand);

/* Plans the builds for what the words give by themselves. */
Error pip_resolver_suit(PipResolver *resolver, const Resolution *wanted, Project *project);

/* Runs project_parts.py with that Python, which needs only its standard library and `path`. */
Error project_part(const char *python, const char *path, StrList arguments, StrList *words);
