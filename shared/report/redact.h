/* Takes what is personal out of the facts. Findings are made afterwards, so they hold none of it.
 */
#pragma once

#include "shared/conf/keys.h"
#include "shared/facts/facts.h"

/* `own_names` are this machine's accounts and host names; the facts give away the others. Each name
 * becomes the same stand-in everywhere, so the checks come to the same results. */
void facts_redact(Facts *facts, StrList own_users, StrList own_hosts);

/* For the parts: */

typedef struct {
    const char *real, *stand_in;
} Alias;

typedef LIST(Alias) Aliases;

typedef struct {
    Aliases users, hosts, ids;
} Redactor;

/* Learns the account names in the paths of a text. */
void redactor_learn(Redactor *redactor, const char *text);

/* Returns the stand-in, or the name itself if it is nobody's own, such as root. */
const char *redactor_add(Aliases *aliases, const char *name, const char *kind);

const char *redact_text(Redactor *redactor, const char *text);

/* Keeps the encoding, every line, and of their text only known keys and harmless values. */
Bytes redact_config(Redactor *redactor, ConfDialect dialect, Bytes content);

/* Of a path in .wslconfig, only the drive stays: a comment that WSL does not know joins it. */
const char *redact_config_path(const char *path);
