/* Tells which tool a project's file is for. Only that tool reads what the file asks for. */
#pragma once

#include "shared/base/bytes.h"
#include "shared/base/str.h"

typedef enum {
    PROJECT_REQUIREMENTS,
    PROJECT_PACKAGE, /* A pyproject.toml or setup.py that is neither uv's nor pixi's. */
    PROJECT_UV,
    PROJECT_PIXI,
    PROJECT_CONDA,
} ProjectKind;

typedef struct {
    ProjectKind kind;
    const char *path, *folder; /* Absolute. */
    const char *text;          /* In UTF-8. */
} ProjectFile;

/* Takes the file, its lock file or its folder. Refuses what its tool could not read. */
Error project_file_open(const char *path, ProjectFile *file);

/* Says why the tool for that kind cannot read these bytes, or returns NULL. */
Error project_encoding_error(ProjectKind kind, Bytes content);

/* Whether a line of the file starts so, after any indentation. */
bool project_has_line(const ProjectFile *file, const char *start);

/* Whether pip could install the folder itself. */
bool folder_is_package(const char *folder);
