/* What wslcuda has put into a folder, kept in that folder. */
#pragma once

#include "shared/base/schema.h"

#define OWN_FOLDER ".wslcuda"
#define RECORD_FILE OWN_FOLDER "/record.json"

typedef struct {
    const char *path;      /* Relative. */
    long long size, stamp; /* Its time, or a hash. */
} RecordedFile;

typedef LIST(RecordedFile) RecordedFiles;

typedef struct {
    const char *name, *version;
    const char *change;      /* The id of the step that put it there. */
    const char *replaced_by; /* That of a later one, which has set its files aside. */
    RecordedFiles files;
} RecordedPart;

typedef struct {
    LIST(RecordedPart) parts;
} Record;

bool record_exists(const char *root);

/* Gives an empty record if there is none. */
Error record_read(const char *root, Record *record);
Error record_write(const char *root, const Record *record);

/* For any record in OWN_FOLDER. One that is not there reads as empty. */
extern const Schema recorded_file_schema;
Error record_parse(const char *path, const Schema *schema, int format, void *content);
Error record_store(const char *path, const Schema *schema, int format, const void *content);
Error record_check_paths(const char *path, RecordedFiles files);

/* Marks a folder that wslcuda has left, with files of the user's still in it. */
Error folder_mark_vacated(const char *root);
Error folder_unmark(const char *root);
bool folder_is_vacated(const char *root);

/* Whether an install may go there: it is absent, empty or vacated. */
bool folder_is_free(const char *root);

/* Returns the part that is in place now, or NULL. */
RecordedPart *record_find(const Record *record, const char *name);

/* Describes the file or link as it is now. */
RecordedFile record_file(const char *root, const char *path);

typedef enum { FILE_GONE, FILE_CHANGED, FILE_AS_RECORDED } FileCondition;

FileCondition record_condition(const char *root, const RecordedFile *file);

/* Where a step keeps the files that it has replaced. */
const char *set_aside_folder(const char *root, const char *change);

/* Moves a file from there to its place below the root, unless that is taken. */
Error file_put_back(const char *aside, const char *root, const char *file);
