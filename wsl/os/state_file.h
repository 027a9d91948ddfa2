/* Small files that a look keeps for the next one, and that can be made again. */
#pragma once

/* A file in this user's state folder, or NULL without one. */
const char *state_file(const char *name);

/* Quietly, and never into another account's folders. */
void state_file_write(const char *name, const char *text);
