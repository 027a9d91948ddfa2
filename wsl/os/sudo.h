/* Where a user's state is, which under sudo the environment no longer tells. */
#pragma once

/* XDG_STATE_HOME, if the caller passed it through sudo. */
const char *state_home_before_sudo(void);

/* wslcuda's folder for that XDG_STATE_HOME and home. NULL if neither is a full path. */
const char *state_folder_of(const char *state_home, const char *home);
