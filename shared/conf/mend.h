/* Makes a config file mean to WSL what it means to its reader. No line is ever deleted. */
#pragma once

#include "shared/conf/parse.h"

typedef struct {
    bool may_guess;   /* Also mends typos and bare sizes, and disables lines that make no sense. */
    bool for_old_wsl; /* The one built into Windows needs plain UTF-8, and LF in wsl.conf. */
    bool for_newer_wsl; /* It may know keys that wslcuda does not. */
} MendOptions;

/* Fails only if the text could not be kept whole, or is far longer than any real one. */
Error conf_mend(ConfDialect dialect, Bytes bytes, MendOptions options, Bytes *mended);

/* Whether conf_mend would change the file. It costs one edit, and not all of them. */
bool conf_would_mend(ConfDialect dialect, Bytes bytes, MendOptions options);

/* Says why conf_mend would fail, or returns NULL. */
Error conf_mend_obstacle(ConfDialect dialect, Bytes bytes);

/* Whether a WSL that is newer than the table of keys may know this line's key. */
bool conf_key_may_be_new(const Conf *conf, const ConfEntry *entry);

/* Turns the line that starts there into a comment. The file must be in a plain encoding. */
Bytes conf_disable_line(Bytes bytes, size_t line_start);
