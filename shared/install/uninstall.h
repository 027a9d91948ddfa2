/* Plans `uninstall`. */
#pragma once

#include "shared/facts/distro.h"
#include "shared/steps/step.h"

typedef struct {
    Steps steps;
    StrList notes;
    StrList roots; /* Of the toolkits that go as a whole. */
} Uninstall;

/* Each word is cuda, cudnn or nccl, with =VERSION or =FOLDER where that is needed to tell. */
Error uninstall_plan(const DistroFacts *distro, StrList words, Uninstall *plan);

/* What earlier uninstalls still keep for undo, by the journal. */
typedef struct {
    const char *command, *folder;
} KeptFiles;

typedef LIST(KeptFiles) KeptFilesList;

KeptFilesList uninstall_kept_files(void);

/* The command that frees that space. */
const char *uninstall_freeing_command(const char *folder);
