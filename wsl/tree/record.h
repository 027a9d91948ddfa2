/* What wslcuda has put into a folder, kept in that folder. */
#pragma once

#include "base/schema.h"

#define OWN_FOLDER ".wslcuda"

typedef struct {
    const char *path;      /* Relative. */
    long long size, stamp; /* Its time, or a hash. */
} RecordedFile;

typedef struct {
    const char *name, *version;
    const char *change;      /* The id of the step that put it there. */
    const char *replaced_by; /* That of a later one, which has set its files aside. */
    LIST(RecordedFile) files;
} RecordedPart;

typedef struct {
    LIST(RecordedPart) parts;
} Record;

bool record_exists(const char *root);

/* Gives an empty record if there is none. */
Error record_read(const char *root, Record *record);
Error record_write(const char *root, const Record *record);

/* Returns the part that is in place now, or NULL. */
RecordedPart *record_find(const Record *record, const char *name);

/* Describes the file or link as it is now. */
RecordedFile record_file(const char *root, const char *path);

typedef enum { FILE_GONE, FILE_CHANGED, FILE_AS_RECORDED } FileCondition;

FileCondition record_condition(const char *root, const RecordedFile *file);

/* The relative paths of all files and links below the folder. */
StrList files_below(const char *root);

/* Where a step keeps the files that it has replaced. */
const char *set_aside_folder(const char *root, const char *change);
