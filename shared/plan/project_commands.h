/* The commands of pip, uv, pixi and micromamba for a project's own files. */
#pragma once

#include "shared/plan/package_commands.h"

/* A package in the build that one index has. */
typedef struct {
    const char *name, *version; /* The version may be NULL. */
    const char *index;          /* As the data names it. */
} IndexedPackage;

/* What wslcuda asks for on top of a project's files. */
typedef struct {
    StrList limits; /* Requirements that count only for what the project installs anyway. */
    StrList requirements;
    LIST(IndexedPackage) builds;
    StrList pages; /* That list wheels. */
} Demand;

bool demand_is_empty(const Demand *demand);

/* All of it but the limits, as words for pip or uv. A build comes from its package's own page of
 * the index, since the index also has old copies of common packages. */
StrList demand_words(const Demand *demand, const PackageSources *sources);

/* How to install these words, which may name files. */
StrList pip_install_command(const PackageTarget *target, StrList words);

typedef struct {
    const char *limits_file; /* May be NULL. */
    const char *report;      /* Where pip writes its answer. uv prints it. */
    const char *empty; /* A folder that stands for a new environment; NULL asks about the target. */
    const char *python; /* With uv and `empty`: the version, which need not be the target's. */
} PipQuestion;

/* The same, to learn what would be installed. */
StrList pip_question_command(const PackageTarget *target, StrList words, PipQuestion question);

/* Puts the newest pip that this Python can run into a folder. */
StrList pip_borrow_command(const PackageTarget *target, const char *folder);

/* A project of uv's or pixi's. */
typedef struct {
    const char *tool, *manifest;
    const char *python; /* For uv: a version or an interpreter. May be NULL. */
    PackageSources sources;
} ManagedProject;

/* A change is text for the manifest's end, and then commands. The last one writes the lock file. */
typedef struct {
    const char *text;
    CommandList commands;
} ManifestChange;

/* `manifest` is its text. */
ManifestChange uv_project_change(const ManagedProject *project, const char *manifest,
                                 const Demand *demand);

/* It writes no lock file, and leaves the packages that the lock file does not name. */
StrList uv_sync_command(const ManagedProject *project, const char *root, bool only_asks);

/* `specs` are conda's, and `cuda` what they need of the system, or NULL. */
ManifestChange pixi_project_change(const ManagedProject *project, StrList specs, const char *cuda,
                                   const Demand *demand);
StrList pixi_list_command(const ManagedProject *project);
StrList pixi_install_command(const ManagedProject *project);

/* The verb is "create" or "install", and the target's conda is micromamba. `cuda` is the driver's,
 * and may be NULL. Where the file names Anaconda's "defaults", conda-forge stands in. */
StrList conda_file_command(const PackageTarget *target, const char *verb, const char *file,
                           StrList specs, const char *cuda);

/* Such a command, which then only tells as JSON what it would install. */
StrList conda_question_command(StrList command);

/* Prints the settings that follow from the file, its name among them. */
StrList conda_settings_command(const char *micromamba, const char *file);
