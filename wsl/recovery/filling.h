/* Brings an environment's missing packages in, each from its own source. A package that cannot be
 * had costs no other. */
#pragma once

#include "shared/plan/pin_commands.h"
#include "shared/recovery/shortfall.h"

typedef struct {
    ProfilePackage package;
    bool has_source;
    bool is_done;
    bool may_be_private; /* So PyPI is not asked for it. */
    Error cause;         /* Why it is not there, and what to do. */
} Wanted;

typedef struct {
    Wanted *wanted;
    const char *word;    /* For the command. */
    const char *file;    /* The saved file that it is installed from. */
    const char *channel; /* Where that file came from, for conda's records. */
    bool is_second_try;  /* The preview leaves it out. */
} Pick;

typedef LIST(Pick) Picks;

typedef enum {
    BATCH_SAVED_CONDA,
    BATCH_CHANNELS,
    BATCH_SAVED, /* By name from a folder of links, so that pip notes no path as the origin. */
    BATCH_FILES, /* Wheels that no index has, by their paths. */
    BATCH_INDEX,
    BATCH_ADDRESS, /* One package from a URL. */
    BATCH_EDITABLE,
} BatchKind;

/* Packages that one command can install. One may stand in several, of which the first to work
 * counts. */
typedef struct {
    BatchKind kind;
    PinSource source;
    StrList asked_first; /* Whole addresses. It gets only the packages that these say they have. */
    bool is_public;      /* PyPI, or what stands for it. */
    bool is_of_torch;
    bool builds_without_pypi; /* pip would tell it the name of a private build tool. */
    Picks picks;
} Batch;

typedef struct {
    PackageTarget target;
    const char *uv; /* For saved packages, also where the environment's own tool is pip. */
    const char *python_version;
    bool is_new;
    bool allows_pypi; /* For a package that may be private. */
    StrList channels;
    StrList notes; /* For the preview. */
    LIST(Wanted) wanted;
    LIST(Batch) batches;
} Filling;

/* The commands as they run if nothing fails: conda's, and then pip's or uv's. */
CommandList filling_commands(const Filling *filling, bool of_conda);

/* Each takes a Filling. The first fails if it leaves no environment, and either on Ctrl-C. */
Error filling_run_conda(void *context);
Error filling_run_pip(void *context);

/* Where a saved file has its link while it is installed. */
const char *saved_links_folder(void);
const char *saved_conda_list(void);
const char *saved_conda_link(const char *channel, const char *file);

/* The packages that are there, as name and version. Only folders are listed for it. */
typedef struct {
    StrList of_conda, of_python; /* NAME==VERSION, sorted. */
} PresentPackages;

PresentPackages present_packages(const char *root);

/* Returns its version, or NULL. */
const char *present_version(StrList present, const char *name);

/* Why a package that may be private has not been asked of PyPI, after the cause. */
Error not_asked_of_pypi(Error cause);

/* For the files of a filling. */

/* Leaves out the picks whose file is damaged, and gives the others their links. */
Picks saved_picks_ready(const Batch *batch, Picks picks);

/* Makes conda's records name the channels again, in place of the links. */
Error conda_records_name_channels(const char *root, Picks picks);
