/* Runs a command on the other side, on this terminal. */
#pragma once

#include "shared/base/exit_code.h"
#include "shared/base/str.h"

#define CHANGE_ID_VARIABLE "WSLCUDA_CHANGE_ID"

typedef struct {
    /* Says why wslcuda.exe cannot be started now, or returns NULL. */
    Error (*obstacle)(void);
    /* Returns the path as Windows spells it, or NULL if it is on no Windows drive. */
    const char *(*translate_path)(const char *path);
    /* Runs wslcuda.exe with these words on this terminal. It journals its change under `change_id`,
     * or for `undo` takes back that change; NULL for none. */
    ExitCode (*run)(StrList words, const char *change_id);
} WindowsPeer;

/* NULL except inside a distro, whose commands on .wslconfig belong to Windows. */
const WindowsPeer *side_windows_peer(void);

typedef struct {
    /* Gives the named distro's own name, or the default one's for NULL. */
    Error (*choose)(const char *wanted, const char **name);
    /* Returns a path that was typed here in the form that a distro reads. */
    const char *(*translate_path)(const char *path);
    /* Whether the value of --env, which may be NULL, is no distro's but Windows' own. */
    bool (*is_windows_environment)(const char *folder);
    /* As in WindowsPeer. */
    ExitCode (*run)(const char *distro, StrList words, const char *change_id);
} DistroPeer;

/* NULL on Linux. */
extern const DistroPeer *const side_distro_peer;
