/* The user's home folder, and paths as the user types them. Each side has its os/home.c. */
#pragma once

/* The home folder of the person at the terminal, also under sudo. May be empty. */
const char *user_home(void);

/* Takes a path as typed, with ~ for the home. Gives it in full, without . or .. or a final slash.
 */
const char *full_path_of_typed(const char *path);

/* For what only saves time. NULL under sudo, since the user could not replace root's files. */
const char *own_cache_folder(void);
