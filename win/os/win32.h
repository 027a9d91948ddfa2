/* What the Windows side needs beyond os/os.h. Win32 is used through its wide functions only. */
#pragma once

#include "shared/os/os.h"

#define WIN32_LEAN_AND_MEAN
#include <windows.h>

wchar_t *to_wide(const char *text);
const char *from_wide(const wchar_t *text);

/* For the path of a file, which may then be longer than MAX_PATH. */
wchar_t *wide_path(const char *path);

OsResult result_of_error(DWORD error);

/* OS_OK if the call succeeded, else its last error. */
OsResult result_of_call(BOOL succeeded);

/* Goes on after a short write, so that the error tells its cause. */
OsResult write_whole(HANDLE file, Bytes bytes);

/* Those of a PATH without network folders, which can take many seconds to answer. */
StrList local_path_folders(const char *search_path);

StrList variables_of_block(const wchar_t *block);

/* A hard link, or a copy with the same time where there are none, as on FAT and exFAT. */
OsResult link_or_copy(const char *file, const char *name);

const char *system_path(const char *name);

/* The account's profile folder, as WSL finds it; NULL if Windows does not tell. */
const char *profile_folder(void);
const char *local_app_data(void);

/* Returns a function of a DLL in System32, or NULL. Loading late keeps start-up fast, and the full
 * path keeps a DLL in the Downloads folder out. */
OsFunction system_function(const char *library, const char *name);

/* As os_start with collected output, but the child has no console, and goes on if this process or
 * its terminal ends. */
OsResult start_independent(const OsCommand *command, OsProcess **process);

/* Whether this process is in a job that no child can leave, and that ends them when it closes. WSL
 * puts some of the programs that a distro starts into such a job. */
bool children_end_with_job(void);

/* In UTF-16 units. */
enum { LONGEST_PATH = 32768 };
