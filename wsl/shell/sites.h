/* The statements that set a list variable, and what taking items off it would make of them. */
#pragma once

#include "wsl/shell/statement.h"
#include "wsl/shell/unlist.h"

typedef struct {
    Origin origin;
    Assignment run;
    StrList added; /* In all of its runs. */
    bool varies;   /* It ran again and added something else, as in a loop. */
} Site;

typedef LIST(Site) Sites;

/* Those that put one of the items there, or would if no earlier one had. */
Sites sites_of(Assignments runs, const char *name, StrList items, StrList variables);

/* `statement` is the site's, in the file's present text. */
Unlisted site_without(const Site *site, Statement statement, StrList items, StrList variables);

/* The worst among all that put the item there. */
LineEdit sites_edit(Assignments runs, const char *name, const char *item, StrList variables);

/* Whether no one may write it, as with a file that home-manager keeps. */
bool is_write_protected(const char *path);
