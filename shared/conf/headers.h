/* The header under which a person sees a line, which is not always the one that WSL takes. */
#pragma once

#include "shared/conf/parse.h"

typedef enum {
    HEADER_NONE,
    HEADER_KNOWN,    /* A section of either of WSL's files. */
    HEADER_MISTYPED, /* Close to the section that has the line's key. */
    HEADER_FOREIGN,  /* Such as a distro's name. What stands there was not meant for all of WSL. */
} ConfHeaderKind;

typedef struct {
    ConfHeaderKind kind;
    bool is_broken; /* It has a syntax error, which is a fault of its own. */
    int line;
    size_t line_start;
    const char *section; /* The one that was meant, unless it is foreign. */
} ConfHeader;

ConfHeader conf_header_above(const Conf *conf, const ConfEntry *entry);

bool conf_fault_is_in_header(const ConfFault *fault);

/* Returns the section of either file that a header's line spells with its letters and digits, or
 * NULL. */
const char *conf_section_spelt(const char *line);
