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

/* Follows no link. A fault is noted as a read error. */
bool file_status(const char *path, struct stat *status);

/* Takes a path as typed on either side: with ~ for the home, or as Windows spells it. */
const char *linux_path_of_typed(const char *path);

/* PATH without Windows' own folders, which hold no Linux program and are slow to search. */
const char *linux_search_path(StrList variables);

/* Returns the account that called sudo, or NULL. */
const char *sudo_user(void);

/* Under sudo, forgets the variables that the caller passed on, so that no child obeys them as root.
 */
void drop_callers_settings(void);

/* Call first, with argv[0]. */
void remember_program_name(const char *name);
