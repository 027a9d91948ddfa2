/* Puts files among the saved ones, each whole and then its digest or not at all, and checks them.
 */
#pragma once

#include "shared/download/source.h"
#include "shared/facts/distro.h"

typedef struct {
    const char *target;
    long long size;     /* Before it is packed. */
    StrList argv;       /* Writes saved_draft of the target. */
    const char *url;    /* Without a command: where to get it. */
    const char *sha256; /* What it must have, if that is known. */
    Error error;        /* Set by saved_copies_make. */
} SavedCopy;

typedef LIST(SavedCopy) SavedCopies;

const char *saved_draft(const char *target);

SavedCopy copy_of_file(const char *file, const char *target);
SavedCopy copy_of_wheel(const InventoryWheel *wheel, const InventoryEnvironment *environment,
                        const char *target);

/* Packs the files that this .dist-info lists, with the note of where they came from. */
SavedCopy copy_of_installed(const char *record, const InventoryEnvironment *environment,
                            const char *target);

/* Side by side, on every processor. One that fails does not stop the others. */
void saved_copies_make(SavedCopies copies, Source *source);

Error save_file(const char *file, const char *target);
Error save_toolkit(const InventoryToolkit *toolkit, const ToolkitFacts *toolkits,
                   const char *target);

/* Of all files below a folder. */
long long size_below(const char *folder);

/* The digest that was saved with the file. */
const char *saved_digest(const char *file);
Error saved_file_check(const char *file);

/* Checks them side by side. Gives each one's error, or NULL, in their order. */
StrList saved_files_check(StrList files);
