/* What the Linux side needs beyond os/os.h. */
#pragma once

#include "shared/os/read_errors.h"

#include <sys/stat.h>

#define SYSTEM_PATH "/usr/local/sbin:/usr/local/bin:/usr/sbin:/usr/bin:/sbin:/bin"

#define DEFAULT_TOOLKIT "/usr/local/cuda"
#define WSL_CONF "/etc/wsl.conf"

OsResult result_of_errno(int error);

/* The result of errno, which stays as it is. A fault is noted as a read error. */
OsResult failed_look(Look look, const char *path);

/* Shows a large file without copying it. No zero byte follows. Empty if it cannot be read. */
Bytes map_file(const char *path);
void unmap_file(Bytes mapped);

/* Returns the sorted names of real folders. Links are left out: they can lead to a slow drive. */
StrList subfolder_names(const char *path);

/* Follows no link. A fault is noted as a read error. */
bool file_status(const char *path, struct stat *status);

/* The relative paths of all files and links below the folder. */
StrList files_below(const char *root);

/* Removes a folder with all that is in it. Follows no link, and stays on one file system. */
OsResult remove_tree(const char *path);

/* Returns the path with every link resolved, or NULL if it does not exist. */
const char *real_path(const char *path);

/* Returns what a link holds, or NULL for anything else. Far cheaper than real_path. */
const char *link_target(const char *path);

/* Whether this user can neither make nor replace the file. */
bool needs_root(const char *path);

/* Returns the first executable of that name in a PATH-like list, or NULL. Relative folders are
 * passed over, so that the current folder cannot supply a program. */
const char *find_program(const char *name, const char *search_path);

/* Between these two, Ctrl-C only makes ctrl_c_was_pressed true, so that the caller can tidy up. */
void ctrl_c_catch(void);
void ctrl_c_release(void);
bool ctrl_c_was_pressed(void);

/* Those that this process may run on. */
int processor_count(void);

/* Returns the account that called sudo, or NULL. */
const char *sudo_user(void);

/* Under sudo, forgets the variables that the caller passed on, so that no child obeys them as root.
 */
void drop_callers_settings(void);

/* Call first, with argv[0]. */
void remember_program_name(const char *name);
